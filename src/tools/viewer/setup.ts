import * as z from "zod";
import { exampleFiles } from "../../services/examples.ts";
import { VERSION } from "../../system/build-info.ts";
import { defineTool } from "../tool.ts";

const describeSetup = defineTool({
  name: "describe_setup",
  title: "Describe the setup",
  description: "Says what this server offers, so that the viewer shows only what works.",
  effect: "read",
  input: z.object({}),
  run: async (_, { settings, library }) => ({
    version: VERSION,
    toolsets: settings.toolsets,
    readOnly: settings.readOnly,
    isTeamServer: settings.http !== undefined,
    isLibraryEmpty: (await library.update("keywords", { limitMs: 0 })).files.length === 0,
    exampleCaptures: await exampleFiles("captures"),
  }),
});

export const tools = [describeSetup];
