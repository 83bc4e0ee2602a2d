// The CUDA backend's kernels. Each takes the number of its threads first. Matrices are row-major.

typedef unsigned long long u64;

#define KERNEL(name, ...) extern "C" __global__ void name(unsigned threads, __VA_ARGS__)
// One thread for each value.
#define THREAD(index)                                           \
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x; \
    if (index >= threads) return
// One warp for each row, whose lanes share out the columns.
#define WARP(index) \
    THREAD(thread); \
    const size_t index = thread / 32
#define LANES(index, count) _Pragma("unroll 4") for (unsigned index = threadIdx.x % 32; index < (count); index += 32)

__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
    return x;
}

__device__ float warp_max(float x) {
    for (int step = 16; step > 0; step /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, step));
    return x;
}

__device__ float dot(const float *a, const float *b, unsigned width) {
    float sum = 0;
    LANES(column, width) sum += a[column] * b[column];
    return warp_sum(sum);
}

// The hash of dropout.rs, so that all devices agree on a mask. Every field takes 8 bytes.
struct Dropout {
    const u64 *keys;
    u64 site, threshold;
    alignas(8) float scale;

    __device__ float factor(size_t row, unsigned column) const {
        if (!keys) return 1;
        u64 key = (keys[row] ^ site) + 0x9e3779b97f4a7c15ull;
        key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9ull;
        key = (key ^ (key >> 27)) * 0x94d049bb133111ebull;
        unsigned x = (unsigned)(key ^ (key >> 31)) + column * 0x9e3779b9u;
        x = (x ^ (x >> 16)) * 0x85ebca6bu;
        x = (x ^ (x >> 13)) * 0xc2b2ae35u;
        return x >= threshold ? scale : 0;
    }
};

KERNEL(embed, float *out, const float *table, const unsigned *ids, unsigned width, Dropout dropout) {
    THREAD(i);
    const unsigned row = i / width, column = i % width;
    out[i] = table[(size_t)ids[row] * width + column] * dropout.factor(row, column);
}

KERNEL(embed_backward, float *table, const float *gradient, const unsigned *ids, unsigned width, Dropout dropout) {
    THREAD(i);
    const unsigned row = i / width, column = i % width;
    atomicAdd(&table[(size_t)ids[row] * width + column], gradient[i] * dropout.factor(row, column));
}

// `residual` may be null, or `out` itself.
KERNEL(drop_and_add, float *out, const float *x, const float *residual, unsigned width, Dropout dropout) {
    THREAD(i);
    out[i] = x[i] * dropout.factor(i / width, i % width) + (residual ? residual[i] : 0);
}

KERNEL(norm_forward, float *__restrict__ out, const float *x, const float *weight, unsigned width, float epsilon) {
    WARP(row);
    x += row * width;
    const float scale = rsqrtf(dot(x, x, width) / width + epsilon);
    LANES(column, width) out[row * width + column] = x[column] * scale * weight[column];
}

// `residual` may be null.
KERNEL(norm_backward, float *__restrict__ d_x, float *__restrict__ d_weight, const float *gradient,
       const float *residual, const float *x, const float *weight, unsigned width, float epsilon) {
    WARP(row);
    const size_t start = row * width;
    x += start, gradient += start;
    const float scale = rsqrtf(dot(x, x, width) / width + epsilon);
    float along = 0;
    LANES(column, width) along += gradient[column] * weight[column] * x[column];
    along = warp_sum(along) * scale * scale / width;
    LANES(column, width) {
        const float own = scale * (gradient[column] * weight[column] - x[column] * along);
        d_x[start + column] = own + (residual ? residual[start + column] : 0);
        atomicAdd(&d_weight[column], gradient[column] * x[column] * scale);
    }
}

// The tanh form of GELU, and its slope.
__device__ float2 gelu(float x) {
    const float root = 0.7978845608f, cubic = 0.044715f;
    const float t = tanhf(root * (x + cubic * x * x * x));
    return {0.5f * x * (1 + t), 0.5f * (1 + t) + 0.5f * x * (1 - t * t) * root * (1 + 3 * cubic * x * x)};
}

// ReLU, or with a `gate` gated GELU.
KERNEL(activate, float *out, const float *up, const float *gate, unsigned width, Dropout dropout) {
    THREAD(i);
    out[i] = (gate ? gelu(up[i]).x * gate[i] : fmaxf(up[i], 0)) * dropout.factor(i / width, i % width);
}

// Replaces `up` and `gate` by their gradients.
KERNEL(activate_backward, float *up, float *gate, const float *gradient, unsigned width, Dropout dropout) {
    THREAD(i);
    const float kept = gradient[i] * dropout.factor(i / width, i % width);
    if (gate) {
        const float2 activated = gelu(up[i]);
        up[i] = kept * gate[i] * activated.y;
        gate[i] = kept * activated.x;
    } else {
        up[i] = up[i] > 0 ? kept : 0;
    }
}

// The rows of the other side that a row meets, and its own place in its line.
struct Reach {
    unsigned first, count, place;
};

// attention.rs makes it. Every field takes 8 bytes.
struct Pattern {
    const Reach *queries, *keys;
    // Where each key is stored; null if they are in order.
    const unsigned *stored;
    const unsigned *buckets;
    u64 last, longest, heads, width;

    __device__ size_t at(size_t row, unsigned head) const { return (row * heads + head) * width; }
    __device__ size_t key_at(unsigned key, unsigned head) const { return at(stored ? stored[key] : key, head); }
    __device__ unsigned bias_at(Reach query, unsigned key, unsigned head) const {
        return buckets[last + key - query.place] * heads + head;
    }

    // The sum over a query's keys of `weights` times one head's part of their rows.
    __device__ void blend(float *out, const float *weights, const float *rows, Reach query, unsigned head) const {
        LANES(column, width) {
            float sum = 0;
#pragma unroll 4
            for (unsigned key = 0; key < query.count; key++) {
                sum += weights[key] * rows[key_at(query.first + key, head) + column];
            }
            out[column] = sum;
        }
    }
};

// A warp for each query and head. `shares` and `kept` are [queries, heads, longest]: the probabilities
// before and after dropout. `bias` may be null.
KERNEL(attend, float *mixed, float *shares, float *kept, const float *q, const float *k, const float *v,
       const float *bias, Pattern pattern, Dropout dropout) {
    WARP(task);
    const unsigned row = (unsigned)task / (unsigned)pattern.heads, head = (unsigned)task % (unsigned)pattern.heads;
    const Reach query = pattern.queries[row];
    shares += task * pattern.longest, kept += task * pattern.longest;
    float most = -INFINITY, sum = 0;
    for (unsigned key = 0; key < query.count; key++) {
        float score = dot(q + pattern.at(row, head), k + pattern.key_at(query.first + key, head), pattern.width);
        if (bias) score += bias[pattern.bias_at(query, key, head)];
        if (key % 32 == threadIdx.x % 32) shares[key] = score;
        most = fmaxf(most, score);
    }
    LANES(key, query.count) sum += expf(shares[key] - most);
    sum = warp_sum(sum);
    LANES(key, query.count) {
        shares[key] = expf(shares[key] - most) / sum;
        kept[key] = shares[key] * dropout.factor(row, key * pattern.heads + head);
    }
    __syncwarp();
    pattern.blend(mixed + pattern.at(row, head), kept, v, query, head);
}

// A warp for each query and head. `d_scores` is shaped like `shares`. `d_bias` is null, or
// [copies, size] so that few warps add to the same place at once.
KERNEL(attend_backward_queries, float *d_q, float *d_scores, float *d_bias, unsigned copies, unsigned size,
       const float *gradient, const float *shares, const float *kept, const float *k, const float *v,
       Pattern pattern) {
    WARP(task);
    const unsigned row = (unsigned)task / (unsigned)pattern.heads, head = (unsigned)task % (unsigned)pattern.heads;
    const Reach query = pattern.queries[row];
    shares += task * pattern.longest, kept += task * pattern.longest, d_scores += task * pattern.longest;
    float expected = 0;
    for (unsigned key = 0; key < query.count; key++) {
        const float *value = v + pattern.key_at(query.first + key, head);
        const float gain = kept[key] * dot(gradient + pattern.at(row, head), value, pattern.width);
        if (key % 32 == threadIdx.x % 32) d_scores[key] = gain;
        expected += gain;
    }
    LANES(key, query.count) {
        d_scores[key] -= shares[key] * expected;
        if (d_bias) atomicAdd(&d_bias[row % copies * size + pattern.bias_at(query, key, head)], d_scores[key]);
    }
    __syncwarp();
    pattern.blend(d_q + pattern.at(row, head), d_scores, k, query, head);
}

// A thread for each value of the keys.
KERNEL(attend_backward_keys, float *d_k, float *d_v, const float *gradient, const float *d_scores,
       const float *kept, const float *q, Pattern pattern) {
    THREAD(i);
    const unsigned width = pattern.width, heads = pattern.heads;
    const unsigned column = i % width, head = i / width % heads;
    const Reach key = pattern.keys[i / width / heads];
    float of_key = 0, of_value = 0;
#pragma unroll 4
    for (size_t row = key.first; row < key.first + key.count; row++) {
        const size_t meeting = (row * heads + head) * pattern.longest + key.place;
        of_key += d_scores[meeting] * q[pattern.at(row, head) + column];
        of_value += kept[meeting] * gradient[pattern.at(row, head) + column];
    }
    d_k[i] = of_key, d_v[i] = of_value;
}

// Replaces each row's logits by the gradient of its loss.
KERNEL(cross_entropy, float *losses, float *logits, const unsigned *targets, unsigned width) {
    WARP(row);
    logits += row * width;
    const unsigned target = targets[row];
    float most = -INFINITY, sum = 0;
    LANES(column, width) most = fmaxf(most, logits[column]);
    most = warp_max(most);
    LANES(column, width) sum += expf(logits[column] - most);
    sum = warp_sum(sum);
    LANES(column, width) {
        const float logit = logits[column] - most;
        if (column == target) losses[row] = logf(sum) - logit;
        logits[column] = expf(logit) / sum - (column == target);
    }
}

// Each warp adds the squares of `each` values to one of `count` sums.
KERNEL(add_squares, float *sums, unsigned count, const float *x, u64 size, unsigned each) {
    WARP(part);
    x += part * each;
    const float sum = dot(x, x, min(size - part * each, (u64)each));
    if (threadIdx.x % 32 == 0) atomicAdd(&sums[part % count], sum);
}

// Also clips the gradient, and clears it.
KERNEL(adamw, float *weight, float *gradient, float *mean, float *variance, float beta1, float beta2,
       float gradient_scale, float step_size, float epsilon, float decay) {
    THREAD(i);
    const float g = gradient[i] * gradient_scale;
    const float m = beta1 * mean[i] + (1 - beta1) * g, v = beta2 * variance[i] + (1 - beta2) * g * g;
    weight[i] = weight[i] * decay - step_size * m / (sqrtf(v) + epsilon);
    gradient[i] = 0, mean[i] = m, variance[i] = v;
}
