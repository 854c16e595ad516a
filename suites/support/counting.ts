export const rulesTo = (top) => `{ initial: () => 0, actions: (n) => (n < ${top} ? ["up"] : []), apply: (n) => n + 1 }`;

/** A config whose game counts up to the `top` that this code gives. */
export const counting = (imports: string) =>
  `${imports}\nexport default { scenarios: { game: { rules: ${rulesTo("top")} } } };`;

export const ALIASES = '{ /* as people write it */ "compilerOptions": { "paths": { "@/*": ["./src/*"] }, } }';
