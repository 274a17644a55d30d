// Builds wallcade_web/. Each src/pages/NAME.html is a page, bundled with its NAME.ts(x) and NAME.css.
// The camera view also has a worker, which loads OpenCV.js.

import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const PAGES = "src/pages";
const STATIC = "wallcade_web/static";
const OPENCV = "node_modules/@techstark/opencv-js";
/** What a phone fetches only when it is asked to show a replay. */
const ON_DEMAND = ["src/replay/replay-dialog.ts", "src/replay/replay.css"];
const COMMON = {
  outdir: STATIC,
  bundle: true,
  minify: true,
  target: ["chrome105", "firefox132", "safari16"],
  metafile: true,
  logLevel: "warning",
};

const files = await readdir(PAGES);
const isSource = (file) => /\.(tsx?|css)$/.test(file);
const opencv = await readFile(`${OPENCV}/dist/opencv.js`);

await mkdir(STATIC, { recursive: true });
await writeFile("wallcade_web/__init__.py", '"""The built web pages, in static/."""\n');
const { metafile } = await build({
  ...COMMON,
  entryPoints: [
    ...files.filter(isSource).map((file) => ({ in: `${PAGES}/${file}`, out: file.split(".")[0] })),
    { in: "src/ar/tracking/worker.ts", out: "tracker" },
  ],
  define: { OPENCV_BYTES: `${opencv.length}` },
});
const modules = await build({ ...COMMON, entryPoints: ON_DEMAND, format: "esm" });
const outputs = { ...metafile.outputs, ...modules.metafile.outputs };
// The server sends NAME.gz in place of NAME to a browser that accepts it.
for (const path of Object.keys(outputs)) {
  await writeFile(`${path}.gz`, gzipSync(await readFile(path), { level: 9 }));
}
const copied = files.filter((file) => !isSource(file));
for (const file of copied) await copyFile(`${PAGES}/${file}`, `${STATIC}/${file}`);

// Compressing is slow, and a new date on the file would have every phone fetch it again.
const served = await readFile(`${STATIC}/opencv.js`).catch(() => undefined);
if (!served?.equals(opencv)) {
  await copyFile(`${OPENCV}/LICENSE`, `${STATIC}/opencv-license.txt`);
  await writeFile(`${STATIC}/opencv.js.gz`, gzipSync(opencv, { level: 9 }));
  await writeFile(`${STATIC}/opencv.js`, opencv);
}

// The folder is never emptied, as a server may be reading it.
for (const file of await readdir(STATIC)) {
  const isBuilt = `${STATIC}/${file.replace(/\.gz$/, "")}` in outputs;
  if (!isBuilt && !copied.includes(file) && !file.startsWith("opencv"))
    await rm(`${STATIC}/${file}`);
}
