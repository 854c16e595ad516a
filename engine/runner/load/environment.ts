/** Returns a function that puts `process.env` back as it is now, and forgets what the rules have timed. */
export function saveEnvironment(): () => void {
  const saved = { ...process.env };
  return () => {
    for (const name of Object.keys(process.env)) if (!(name in saved)) delete process.env[name];
    Object.assign(process.env, saved);
    performance.clearMarks();
    performance.clearMeasures();
  };
}
