import { gate } from "rulegate/vitest";

await gate({ scenarios: ["pathogen", "2048"] });
