// Greedy decoding with onnxruntime-web and a key-value cache, on the graphs that optimum exports.

/**
 * The little of onnxruntime-web's interface that is used. It is installed only when a benchmark runs.
 * @typedef {{ data: Float32Array }} Tensor
 * @typedef {{ inputNames: string[], run(feeds: Record<string, Tensor>): Promise<Record<string, Tensor>> }} Session
 * @typedef {object} Runtime
 * @property {{ wasm: { numThreads: number } }} env
 * @property {{ create(url: string): Promise<Session> }} InferenceSession
 * @property {new (type: string, data: BigInt64Array | Float32Array | boolean[], dims: number[]) => Tensor} Tensor
 */

const START = 0;
const END = 1;

/** @param {Float32Array} logits */
function argmax(logits) {
  let [best, highest] = [0, -Infinity];
  for (let token = 0; token < logits.length; token++) {
    const logit = logits[token] ?? -Infinity;
    if (logit > highest) [best, highest] = [token, logit];
  }
  return best;
}

/**
 * @param {Record<string, Tensor>} outputs
 * @param {string} name
 */
function output(outputs, name) {
  const tensor = outputs[name];
  if (!tensor) throw new Error(`the graph has no output ${name}`);
  return tensor;
}

/**
 * @param {Runtime} ort
 * @param {string} folder
 * @param {{ num_heads: number, d_kv: number }} config
 */
export async function loadT5(ort, folder, config) {
  ort.env.wasm.numThreads = 1;
  const encoder = await ort.InferenceSession.create(`${folder}/encoder_model.onnx`);
  const decoder = await ort.InferenceSession.create(`${folder}/decoder_model_merged.onnx`);
  const caches = decoder.inputNames.filter((name) => name.startsWith("past_key_values."));
  const empty = new ort.Tensor("float32", new Float32Array(), [1, config.num_heads, 0, config.d_kv]);
  /** @param {number[]} values */
  const row = (values) => new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);

  /**
   * @param {number[]} source
   * @param {number} limit
   * @param {boolean} mayEnd Whether the end token stops it before `limit`.
   */
  return async (source, limit, mayEnd) => {
    const mask = row(source.map(() => 1));
    const encoded = await encoder.run({ input_ids: row(source), attention_mask: mask });
    /** @type {Record<string, Tensor>} */
    const feeds = { encoder_attention_mask: mask, encoder_hidden_states: output(encoded, "last_hidden_state") };
    for (const name of caches) feeds[name] = empty;
    /** @type {number[]} */
    const tokens = [];
    while (tokens.length < limit && !(mayEnd && tokens.at(-1) === END)) {
      const isFirst = tokens.length === 0;
      feeds.input_ids = row([tokens.at(-1) ?? START]);
      feeds.use_cache_branch = new ort.Tensor("bool", [!isFirst], [1]);
      const outputs = await decoder.run(feeds);
      // The source's keys and values are computed in the first step alone.
      for (const name of caches.filter((name) => isFirst || name.includes(".decoder."))) {
        feeds[name] = output(outputs, name.replace("past_key_values", "present"));
      }
      tokens.push(argmax(output(outputs, "logits").data));
    }
    return tokens;
  };
}
