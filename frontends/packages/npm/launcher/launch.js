// Runs the binary, which npm has installed in the package for this platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { isatty } from "node:tty";

const require = createRequire(import.meta.url);
const PLATFORM = `${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`Error: ${message}`);
  process.exit(1);
}

/** @returns {string} */
function binary() {
  const name = `axiom-cas-${PLATFORM}`;
  if (!(name in require("./package.json").optionalDependencies)) {
    fail(`Axiom has no binary for ${PLATFORM}: it runs on Linux and macOS, on x64 and arm64`);
  }
  try {
    return require.resolve(`${name}/bin/axiom`);
  } catch {
    fail(`the package ${name} is missing: install axiom-cas again, with its optional dependencies`);
  }
}

/** Hands the binary this process's arguments, streams and signals, and exits as it does. */
export function launch() {
  const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
  child.on("error", (error) => fail(`could not start the binary, which on Linux needs glibc: ${error.message}`));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : (code ?? 1)));

  process.on("SIGTERM", () => child.kill("SIGTERM"));
  process.on("SIGHUP", () => child.kill("SIGHUP"));
  // A terminal sends Ctrl-C to the binary itself.
  process.on("SIGINT", () => isatty(0) || child.kill("SIGINT"));
}
