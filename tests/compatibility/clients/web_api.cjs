// Usage: node web_api.cjs RELEASED_FOLDER TODAYS_FOLDER
// Prints each way in which today's reusable modules would break a caller of the released ones.
//
// tsc works out the types, but its assignability alone will not do: it lets an option vanish and a
// method's parameter narrow, and it tells any two classes with #private members apart.

const ts = require("typescript");

/** What docs/web.md offers for reuse. */
const REUSABLE = ["api", "config.js"];
const PRIVATE = ["api/internal"];

/** @typedef {"out" | "in"} Flow Whether a value goes out to the caller, or comes in from them. */

const [releasedFolder, todaysFolder] = ts.sys.args.map((folder) => ts.sys.resolvePath(folder));
const releasedFiles = ts.sys.readDirectory(releasedFolder, [".js"], PRIVATE, REUSABLE);
const todaysFiles = ts.sys.readDirectory(todaysFolder, [".js"], PRIVATE, REUSABLE);
const program = ts.createProgram([...releasedFiles, ...todaysFiles], {
  allowJs: true,
  checkJs: true,
  strict: true,
  target: ts.ScriptTarget.ES2023,
  lib: ["lib.es2023.d.ts", "lib.webworker.d.ts"],
  types: [],
});
const checker = program.getTypeChecker();

/** @type {Set<ts.Type>} Types that callers are given, so need not build. They may gain members. */
const handedOut = new Set();
/** @type {Set<ts.Type>} The types being compared, since some refer to themselves. */
const underWay = new Set();

/**
 * What is tagged `@internal` is promised to nobody.
 * @param {ts.Declaration | undefined} node
 */
function isInternal(node) {
  // A typedef is itself a tag, beside the others of its comment.
  const tags = node && (ts.isJSDoc(node.parent) ? node.parent.tags : ts.getJSDocTags(node));
  return tags?.some(({ tagName }) => tagName.text === "internal");
}

/** @param {ts.Symbol} symbol */
const isPromised = (symbol) => !symbol.declarations?.some(isInternal);

/**
 * @param {ts.Type} type
 * @param {ts.SignatureKind} kind
 */
const promisedSignatures = (type, kind) =>
  checker.getSignaturesOfType(type, kind).filter(({ declaration }) => !isInternal(declaration));

/**
 * @param {string} file
 * @returns {Map<string, ts.Symbol>}
 */
function exportsOf(file) {
  const source = program.getSourceFile(file);
  const exporter = source && checker.getSymbolAtLocation(source);
  const symbols = exporter ? checker.getExportsOfModule(exporter).filter(isPromised) : [];
  return new Map(
    symbols.map((symbol) => [
      symbol.name,
      symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
    ]),
  );
}

/** @param {ts.Symbol} symbol */
const isTypedef = (symbol) => !(symbol.flags & ts.SymbolFlags.Value);

/** @param {ts.Symbol} symbol */
const isOptional = (symbol) => Boolean(symbol.flags & ts.SymbolFlags.Optional);

/** @param {ts.Symbol} symbol */
const typeOf = (symbol) =>
  isTypedef(symbol) ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);

/** @param {ts.Symbol | undefined} symbol */
const isBuiltIn = (symbol) =>
  symbol?.declarations?.some((node) => program.isSourceFileDefaultLibrary(node.getSourceFile()));

/** @param {ts.Type} type */
const alternativesOf = (type) => (type.isUnion() ? type.types : [type]);

/**
 * Spells a union out, since its name would be the same before and after.
 * @param {ts.Type} type
 */
const describe = (type) =>
  checker.typeToString(type, undefined, type.isUnion() ? ts.TypeFormatFlags.InTypeAlias : 0);

/** @param {ts.Type} type */
const signaturesOf = (type) => [...type.getConstructSignatures(), ...type.getCallSignatures()];

/** @param {ts.Type} type */
const propertiesOf = (type) =>
  type
    .getProperties()
    .filter(isPromised)
    .filter(({ name }) => !name.startsWith("#") && name !== "prototype");

/**
 * What an array, a promise or the like holds.
 * @param {ts.Type} type
 */
const contentsOf = (type) =>
  isBuiltIn(type.symbol) ? checker.getTypeArguments(/** @type {ts.TypeReference} */ (type)) : [];

/**
 * Whether the type is an object or a function that the client itself describes.
 * @param {ts.Type} type
 */
const hasOwnShape = (type) =>
  type.isIntersection() ||
  (type.flags & ts.TypeFlags.Object &&
    !(isBuiltIn(type.symbol) && type.symbol.flags & ts.SymbolFlags.Interface));

/** @param {ts.Type} type */
function noteHandedOut(type) {
  for (const one of alternativesOf(type)) {
    if (handedOut.has(one)) continue;
    handedOut.add(one);
    const parts = hasOwnShape(one)
      ? [...propertiesOf(one).map(typeOf), ...signaturesOf(one).map((call) => call.getReturnType())]
      : contentsOf(one);
    parts.forEach(noteHandedOut);
  }
}

/**
 * @param {string} path
 * @param {ts.Type} released
 * @param {ts.Type} today
 * @param {Flow} flow
 * @returns {string[]}
 */
function breaks(path, released, today, flow) {
  if (released.flags & ts.TypeFlags.Any || underWay.has(released)) return [];
  const changed = [`${path} was ${describe(released)}, and is now ${describe(today)}`];
  // `any` is assignable to everything, so it would hide the loss of a member.
  if (today.flags & ts.TypeFlags.Any) return changed;

  if (released.isUnion() || today.isUnion()) {
    return unionBreaks(path, released, today, flow) ?? changed;
  }
  if (released.isTypeParameter() && today.isTypeParameter()) return [];
  if (hasOwnShape(released) && hasOwnShape(today)) {
    underWay.add(released);
    const found = shapeBreaks(path, released, today, flow);
    underWay.delete(released);
    return found;
  }
  if (contentsOf(released).length > 0 && released.symbol === today.symbol) {
    return contentsOf(released).flatMap((content, index) =>
      breaks(path, content, contentsOf(today)[index], flow),
    );
  }
  const [given, taken] = flow === "out" ? [today, released] : [released, today];
  return checker.isTypeAssignableTo(given, taken) ? [] : changed;
}

/**
 * Every alternative must remain. Callers may be given a new string, as with a new enum value.
 * @param {string} path
 * @param {ts.Type} released
 * @param {ts.Type} today
 * @param {Flow} flow
 * @returns {string[] | undefined} Nothing if it broke as a whole, and not in one of its members.
 */
function unionBreaks(path, released, today, flow) {
  const [before, after] = [released, today].map(alternativesOf);
  /** @type {(old: ts.Type, now: ts.Type) => boolean} */
  const fits = (old, now) => breaks(path, old, now, flow).length === 0;
  const lost = before.filter((old) => !after.some((now) => fits(old, now)));
  const gained = after.filter((now) => !before.some((old) => fits(old, now)));
  if (lost.length === 1 && gained.length === 1) return breaks(path, lost[0], gained[0], flow);
  const isEnum = before.some((type) => type.isStringLiteral());
  const harmless = flow === "in" || gained.every((type) => isEnum && type.isStringLiteral());
  return lost.length === 0 && harmless ? [] : undefined;
}

/**
 * @param {string} path
 * @param {ts.Type} released
 * @param {ts.Type} today
 * @param {Flow} flow
 * @returns {string[]}
 */
function shapeBreaks(path, released, today, flow) {
  const found = propertiesOf(released).flatMap((old) => {
    const now = propertiesOf(today).find(({ name }) => name === old.name);
    const member = `${path}.${old.name}`;
    return now ? breaks(member, typeOf(old), typeOf(now), flow) : [`${member} is gone`];
  });
  if (flow === "in" && !handedOut.has(released)) {
    const added = propertiesOf(today).filter(({ name }) => !released.getProperty(name));
    const required = added.filter((property) => !isOptional(property));
    found.push(...required.map(({ name }) => `${path}.${name} is newly required`));
  }
  for (const { keyType, type } of checker.getIndexInfosOfType(released)) {
    const now = checker.getIndexInfosOfType(today).find((index) => index.keyType === keyType);
    const member = `${path}[${checker.typeToString(keyType)}]`;
    found.push(...(now ? breaks(member, type, now.type, flow) : [`${member} is gone`]));
  }
  for (const kind of [ts.SignatureKind.Call, ts.SignatureKind.Construct]) {
    const [before, after] = [released, today].map((one) => promisedSignatures(one, kind));
    for (const [index, old] of before.entries()) {
      const now = after[index];
      found.push(...(now ? signatureBreaks(path, old, now, flow) : [`${path}() is gone`]));
    }
  }
  return found;
}

/**
 * @param {string} path
 * @param {ts.Signature} released
 * @param {ts.Signature} today
 * @param {Flow} flow
 * @returns {string[]}
 */
function signatureBreaks(path, released, today, flow) {
  const found = released.parameters.flatMap(({ name }, index) => {
    // tsc names a destructured parameter by its position.
    const parameter = `${path}(${name === `__${index}` ? "options" : name})`;
    if (index >= today.parameters.length) return [`${parameter} is gone`];
    const [old, now] = [released, today].map((call) => call.getTypeParameterAtPosition(index));
    return breaks(parameter, old, now, flow === "out" ? "in" : "out");
  });
  if (flow === "out") {
    const required = requiredParameters(today).slice(requiredParameters(released).length);
    found.push(...required.map(({ name }) => `${path}(${name}) is newly required`));
  }
  const [old, now] = [released, today].map((call) => call.getReturnType());
  return old.flags & ts.TypeFlags.Void ? found : [...found, ...breaks(`${path}()`, old, now, flow)];
}

/** @param {ts.Signature} signature */
function requiredParameters(signature) {
  return signature.parameters.filter(({ valueDeclaration }) => {
    const node = /** @type {ts.ParameterDeclaration} */ (valueDeclaration);
    return !checker.isOptionalParameter(node) && !ts.isRestParameter(node);
  });
}

/**
 * @param {string} path
 * @param {ts.Symbol} released
 * @param {ts.Symbol | undefined} today
 */
function exportBreaks(path, released, today) {
  if (!today || isTypedef(today) !== isTypedef(released)) return [`${path} is gone`];
  const [old, now] = [released, today].map(typeOf);
  // A typedef has no flow of its own. Each function that uses it holds it to the right one.
  if (isTypedef(released) && breaks(path, old, now, "in").length === 0) return [];
  return breaks(path, old, now, "out");
}

const releasedExports = releasedFiles.flatMap((file) => {
  const relative = file.slice(releasedFolder.length + 1);
  const today = exportsOf(`${todaysFolder}/${relative}`);
  return [...exportsOf(file)].map(([name, symbol]) => {
    return { path: `${relative}: ${name}`, symbol, heir: today.get(name) };
  });
});
if (releasedExports.length === 0) throw new Error(`${releasedFolder} exports nothing.`);

for (const { symbol } of releasedExports) {
  if (!isTypedef(symbol)) noteHandedOut(typeOf(symbol));
}
const found = releasedExports.flatMap(({ path, symbol, heir }) => exportBreaks(path, symbol, heir));
for (const line of found) console.log(line);
ts.sys.exit(found.length === 0 ? 0 : 1);
