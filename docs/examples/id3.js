// ID3 for `verify conform`: one table a line in, one tree a line out.
// With --unweighted it has a fault: the children's entropies are averaged, whatever their sizes.
const unweighted = process.argv.includes("--unweighted");

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const weight = (rows) => sum(rows.map((row) => row.weight));

function entropy(rows, classes) {
  const shares = classes.map((c) => weight(rows.filter((row) => row.label === c)) / weight(rows));
  return -sum(shares.filter((p) => p > 0).map((p) => p * Math.log2(p)));
}

// Every test that an attribute offers, as a list of branches.
function tests(attribute, j, known) {
  const present = [...new Set(known.map((row) => row.cells[j]))];
  if (present.length < 2) return [];
  if (attribute.type === "nominal") {
    return [{ branches: attribute.values.map((value) => ({ value, takes: (x) => x === value })) }];
  }
  present.sort((a, b) => a - b);
  return present.slice(1).map((upper, i) => {
    const threshold = present[i] / 2 + upper / 2;
    const below = { value: "<=", takes: (x) => x <= threshold };
    return { threshold, branches: [below, { value: ">", takes: (x) => x > threshold }] };
  });
}

function grow(rows, table, parentLabel) {
  if (rows.length === 0) return { label: parentLabel };
  const weights = table.classes.map((c) => weight(rows.filter((row) => row.label === c)));
  const label = table.classes[weights.indexOf(Math.max(...weights))];
  if (weights.filter((w) => w > 0).length === 1) return { label };

  let best = null;
  table.attributes.forEach((attribute, j) => {
    const known = rows.filter((row) => row.cells[j] !== null);
    for (const test of tests(attribute, j, known)) {
      const parts = test.branches.map((b) => known.filter((row) => b.takes(row.cells[j])));
      const filled = parts.filter((part) => part.length > 0);
      const share = (part) => (unweighted ? 1 / filled.length : weight(part) / weight(known));
      const after = sum(filled.map((part) => share(part) * entropy(part, table.classes)));
      const gain = (weight(known) / weight(rows)) * (entropy(known, table.classes) - after);
      if (best === null || gain > best.gain) best = { gain, attribute, j, test, parts, known };
    }
  });
  if (best === null) return { label };

  // A row with a missing value goes down every branch, at that branch's share of its weight.
  const missing = rows.filter((row) => row.cells[best.j] === null);
  const branches = best.parts.map((part, i) => {
    const share = weight(part) / weight(best.known);
    const shared = share > 0 ? missing.map((row) => ({ ...row, weight: row.weight * share })) : [];
    return { value: best.test.branches[i].value, node: grow([...part, ...shared], table, label) };
  });
  return { label, attribute: best.attribute.name, threshold: best.test.threshold, branches };
}

// A row stops at a node that has no branch for its value.
function predict(node, cells, table) {
  const cell = cells[table.attributes.findIndex(({ name }) => name === node.attribute)];
  if (!node.branches || cell === null) return node.label;
  const value = node.threshold === undefined ? cell : cell <= node.threshold ? "<=" : ">";
  const branch = node.branches.find((b) => b.value === value);
  return branch ? predict(branch.node, cells, table) : node.label;
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const table = JSON.parse(line);
  const rows = table.rows.map((cells, i) => ({ cells, label: table.labels[i], weight: table.weights[i] }));
  const tree = grow(rows, table, null);
  const predictions = (table.predict ?? []).map((cells) => predict(tree, cells, table));
  console.log(JSON.stringify({ version: 1, tree, predictions }));
});
