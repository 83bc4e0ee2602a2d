// Packs from the two papers' recipes, trained here in seconds, rewrite in the page as in the command.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect, test } from "./support/editor.js";
import { COMMAND, ROOT } from "./support/packs.js";

const WITHOUT_JUDGES = "lambda_gen = 0.0\nlambda_style = 0.0";
const CONFIGS = {
  GRU: 'recipe = "dmg"\n[learn]\nbatch = 8\nrate = 1e-2\n[dmg]\nwidth = 32\neta = 0.0\nwarm_up_steps = 300\nsteps = 0',
  BART: `recipe = "cyclegan"\nbase = ${JSON.stringify(join(ROOT, "tests/fixtures/models/bart"))}
    [learn]\nbatch = 8\n[cyclegan]\n${WITHOUT_JUDGES}\nwarm_up_rate = 5e-3\nwarm_up_steps = 400\nrounds = 1\nsteps = 2`,
};

function pile(verdict: string): string {
  const things = ["soup", "room", "waiter"];
  return things.flatMap((one) => things.map((other) => `the ${one}, the ${verdict} ${other}.\n`)).join("");
}

for (const [generator, config] of Object.entries(CONFIGS)) {
  test(`rewrites with a ${generator}`, async ({ editor, page }, { outputDir }) => {
    const path = (name: string) => test.info().outputPath(name);
    writeFileSync(path("config.toml"), config);
    writeFileSync(path("harsh.txt"), pile("dirty"));
    writeFileSync(path("mild.txt"), pile("clean"));
    const flags = "train --style harsh=harsh.txt --style mild=mild.txt --config config.toml --out run";
    execFileSync(COMMAND, flags.split(" "), { cwd: outputDir, stdio: "pipe" });

    await editor.open();
    await editor.drop("paper.restyle", readFileSync(path("run/model.restyle")));
    await expect(page.getByRole("radio", { name: "mild" })).toBeChecked();
    await editor.write("The soup, the dirty room.");
    expect(await editor.result()).toBe("The soup, the clean room.");
  });
}
