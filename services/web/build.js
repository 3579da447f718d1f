// node build.js FOLDER [--watch]: bundles the app into FOLDER, as the gateway serves it.
import * as esbuild from "esbuild";
import { readFile, readdir, rename, rm, mkdir, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { gzipSync } from "node:zlib";

const folder = resolve(process.argv[2]);
const assets = join(folder, "assets");
const watching = process.argv.includes("--watch");

async function writeAssets(files) {
  await mkdir(assets, { recursive: true });
  const stale = new Set(await readdir(assets));
  for (const { path, contents } of files) {
    stale.delete(basename(path));
    // A name holds the hash of its contents, so a file that is there already is right.
    if (stale.delete(`${basename(path)}.gz`)) continue;
    await writeFile(path, contents);
    await writeFile(`${path}.gz`, gzipSync(contents, { level: 9 }));
  }
  return stale;
}

async function writePage(outputs) {
  const url = (path) => `/assets/${basename(path)}`;
  const entry = (source) => Object.keys(outputs).find((o) => outputs[o].entryPoint === source);
  const script = entry("src/main.tsx");
  const { cssBundle, imports } = outputs[script];
  const head = [
    `<link rel="icon" href="${url(Object.keys(outputs).find((o) => /\/logo-\w+\.svg$/.test(o)))}" />`,
    `<link rel="stylesheet" href="${url(cssBundle)}" />`,
    ...imports
      .filter(({ kind }) => kind === "import-statement")
      .map(({ path }) => `<link rel="modulepreload" href="${url(path)}" />`),
    `<script type="module" src="${url(script)}"></script>`,
  ];
  const page = await readFile("index.html", "utf8");
  await writeFile(join(folder, "index.new"), page.replace("<!-- assets -->", head.join("\n    ")));
  await rename(join(folder, "index.new"), join(folder, "index.html"));
}

async function publish({ errors, outputFiles, metafile }) {
  if (errors.length > 0) return;
  const stale = await writeAssets(outputFiles);
  await writePage(metafile.outputs);
  for (const name of stale) await rm(join(assets, name));
}

const context = await esbuild.context({
  entryPoints: ["src/main.tsx"],
  outdir: assets,
  publicPath: "/assets",
  entryNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  loader: { ".svg": "file", ".woff2": "file" },
  // KaTeX names these as fallbacks, which no browser that reads woff2 asks for.
  external: ["*.woff", "*.ttf"],
  minify: !watching,
  metafile: true,
  write: false,
  logLevel: watching ? "info" : "warning",
  plugins: [{ name: "publish", setup: (build) => build.onEnd(publish) }],
});

if (watching) {
  await context.watch();
} else {
  await context.rebuild().catch(() => (process.exitCode = 1));
  await context.dispose();
}
