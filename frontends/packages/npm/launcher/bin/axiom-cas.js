#!/usr/bin/env node
// What `npx axiom-cas` runs: `axiom`, with compact replies over MCP.
import { launch } from "../launch.js";

process.env.AXIOM_REPLIES ||= "compact";
launch();
