import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

/** axe takes its time over each byte in sight, so `#hex` is often left `without`. */
export async function expectAccessible(page, view, { without } = {}) {
  const builder = new AxeBuilder({ page });
  const { violations } = await (without ? builder.exclude(without) : builder).analyze();
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const told = grave.flatMap(({ id, nodes }) =>
    nodes.slice(0, 5).map((node) => `${id}: ${node.target} ${node.any[0]?.message ?? ""}`),
  );
  expect.soft(told, view).toEqual([]);
}
