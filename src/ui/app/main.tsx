import { render } from "preact";
import { setTransport } from "./api.ts";
import { refuseStrayFiles } from "./components/drop-zone.tsx";
import { route } from "./router.ts";
import { callServer } from "./server.ts";
import { Shell } from "./shell.tsx";
import { takeTokenFromAddress } from "./token.ts";

setTransport(callServer);
refuseStrayFiles();
takeTokenFromAddress().finally(() => {
  // The address of a new run can be pasted into an open page, which then does not load again.
  route.follow(takeTokenFromAddress);
  const root = document.getElementById("app")!;
  root.replaceChildren();
  render(<Shell />, root);
});
