#!/usr/bin/env node
/** Runs the command line's bundle, which is CommonJS so that V8's compiled code can be kept between runs. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CodeCache } from "./code-cache.ts";

/** Filled in by the build, which names each file of the bundle by its content. */
declare const CLI_BUNDLE: string;

/** Each takes some milliseconds to load, and most commands use none of them. */
const DEFERRED = /^node:(?:child_process|crypto|fs\/promises|worker_threads|readline|stream\/consumers|zlib)$/;

const cache = new CodeCache(join(__dirname, "code-cache"));
const modules = new Map<string, { exports: unknown }>();

function load(id: string): unknown {
  if (!id.startsWith("./")) return DEFERRED.test(id) ? deferred(id) : require(id);
  let module = modules.get(id);
  if (!module) {
    module = { exports: {} };
    modules.set(id, module);
    const path = join(__dirname, id);
    const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(path, "utf8")}\n})`;
    cache.compile(path, source).runInThisContext()(module.exports, load, module, path, __dirname);
  }
  return module.exports;
}

/** The bundle reads a module's members where it uses them. */
function deferred(id: string): object {
  return new Proxy(
    {},
    {
      get: (_, name) => require(id)[name],
      ownKeys: () => Reflect.ownKeys(require(id)),
      getOwnPropertyDescriptor: (_, name) => ({ value: require(id)[name], enumerable: true, configurable: true }),
    },
  );
}

// Node applies source maps only to what its own loader has run.
if (process.sourceMapsEnabled) require(join(__dirname, CLI_BUNDLE));
else load(CLI_BUNDLE);
