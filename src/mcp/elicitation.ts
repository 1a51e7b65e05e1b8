import {
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { SpecwireError } from "../model/errors.ts";
import type { Question, User } from "../services/runtime.ts";
import { capabilitiesOf } from "./capabilities.ts";

/** MCP asks by ending the call, and the client repeats it with the answer. */
export class ElicitedUser implements User {
  /** Set once a question has ended the call: the result to send in place of the tool's. */
  request: InputRequiredResult | undefined;

  private constructor(private readonly responses: Record<string, unknown> | undefined) {}

  /** Nothing if the client cannot show a form. */
  static of(server: Server, request: ServerContext): ElicitedUser | undefined {
    const { elicitation } = capabilitiesOf(server, request) ?? {};
    const showsForms = elicitation && (elicitation.form || !elicitation.url);
    return showsForms ? new ElicitedUser(request.mcpReq.inputResponses) : undefined;
  }

  get hasAnswered(): boolean {
    return this.responses !== undefined;
  }

  async ask({ id, message, field }: Question): Promise<string | undefined> {
    const response = inputResponse(this.responses, id);
    if (response.kind === "elicit")
      return response.action === "accept" ? String(response.content?.value ?? "") : undefined;
    const properties = Object.fromEntries(field ? [["value", { type: "string" as const, title: field }]] : []);
    const requestedSchema = { type: "object" as const, properties, required: Object.keys(properties) };
    this.request = inputRequired({ inputRequests: { [id]: inputRequired.elicit({ message, requestedSchema }) } });
    throw new SpecwireError("unavailable", "The user has yet to answer.", "Call again with the answer.");
  }
}
