#!/usr/bin/env node
import { Command } from "commander";

await new Command("tickwood").description("Run, check and inspect behavior trees.").parseAsync();
