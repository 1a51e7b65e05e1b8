import { chancesOf } from "../src/search/chances.ts";

/** One query: a matrix of signals for each of its parts, and for each fact, part by part, the rows that state it. */
export interface Example {
  matrices: Float32Array[];
  facts: number[][][];
}

const STEPS = 14;
/** Keeps weights small, and those of signals that never vary at 0. */
const RIDGE = 0.3;
/** A fact that is next to hopeless must not pull the weights its way. */
const LEAST_CHANCE = 1e-4;

/** The weights that give the facts the greatest chance, by Newton's method. `loss` is the mean of −ln(chance). */
export function fitWeights(examples: Example[], width: number): { weights: number[]; loss: number } {
  let weights = new Array<number>(width).fill(0);
  let loss = 0;
  for (let step = 0; step < STEPS; step++) {
    const slope = weights.map((weight) => -RIDGE * weight);
    const curvature = weights.map((_, row) => weights.map((_, column) => (row === column ? RIDGE : 0)));
    const surprises = examples.flatMap((example) => addExample(example, weights, slope, curvature));
    loss = surprises.reduce((sum, surprise) => sum + surprise, 0) / surprises.length;
    const change = solve(curvature, slope);
    weights = weights.map((weight, index) => weight + 0.5 * change[index]!);
  }
  return { weights, loss };
}

function addExample({ matrices, facts }: Example, weights: number[], slope: number[], curvature: number[][]): number[] {
  const chances = matrices.map((matrix) => chancesOf(matrix, weights));
  const totals = facts.map((parts) =>
    parts.reduce((sum, rows, part) => rows.reduce((sum, row) => sum + chances[part]![row]!, sum), LEAST_CHANCE),
  );
  matrices.forEach((matrix, part) => {
    const rowOf = (row: number): Float32Array => matrix.subarray(row * weights.length, (row + 1) * weights.length);
    const mean = weights.map((_, column) =>
      chances[part]!.reduce((sum, chance, row) => sum + chance * matrix[row * weights.length + column]!, 0),
    );
    // How many of the facts this part is taken to have asked for.
    let credit = 0;
    facts.forEach((parts, fact) => {
      for (const row of parts[part]!) {
        const share = chances[part]![row]! / totals[fact]!;
        credit += share;
        for (const [column, value] of rowOf(row).entries()) slope[column]! += share * (value - mean[column]!);
      }
    });
    chances[part]!.forEach((chance, row) => {
      const offsets = rowOf(row).map((value, column) => value - mean[column]!);
      for (let i = 0; i < offsets.length; i++)
        for (let j = 0; j < offsets.length; j++) curvature[i]![j]! += credit * chance * offsets[i]! * offsets[j]!;
    });
  });
  return totals.map((total) => -Math.log(total));
}

/** Gauss–Jordan. The matrix is positive definite, so no pivot is zero. */
function solve(matrix: number[][], values: number[]): number[] {
  const rows = matrix.map((row, index) => [...row, values[index]!]);
  rows.forEach((pivotRow, pivot) => {
    for (const row of rows) {
      const factor = row === pivotRow ? 0 : row[pivot]! / pivotRow[pivot]!;
      for (let column = pivot; column < row.length; column++) row[column]! -= factor * pivotRow[column]!;
    }
  });
  return rows.map((row, index) => row.at(-1)! / row[index]!);
}
