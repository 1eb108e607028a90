// The compiler translates engine functions from their source, in which Vitest has made each import a property of an object.
const sourceOf = Function.prototype.toString;

Function.prototype.toString = function () {
  return sourceOf.call(this).replace(/\(0,\s*__vi\w+\.(\w+)\)|__vi\w+\.(\w+)/g, "$1$2");
};
