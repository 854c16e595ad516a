#!/usr/bin/env node
import { RulesProcess } from "../runner/parent/rules-process.js";

// Until a command says otherwise, nothing has been judged.
process.exitCode = 2;
// The rules' process takes as long to start as the command does to load, so the two go side by side.
const endSpare = RulesProcess.startSpare();
await import("./program.js").finally(endSpare);
