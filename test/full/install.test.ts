import { expect, test } from "vitest";
import { GIT_URL, INSTALL_NEEDS, installAndSearch, nodeBin, packedTarball } from "../support/install.ts";
import { describeWith } from "../support/requirements.ts";

describeWith(INSTALL_NEEDS, "installed from a tarball and from a git URL", () => {
  test.each([20, 22, 24])("it answers in hybrid mode on Node %i", (major) => {
    const bin = nodeBin(major);
    for (const source of [packedTarball(), GIT_URL]) {
      expect(installAndSearch(source, { bin })).toMatchObject({ mode: "hybrid", section: "4.3.1" });
    }
  });
});
