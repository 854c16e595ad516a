import { gate } from "rulegate/vitest";

await gate({ scenarios: ["ashdeck", "ashdeck-*", "ashdeck-shuffled"] });
