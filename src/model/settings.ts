import type { Broker, ProxySettings } from "./broker.ts";

export interface LibraryFolder {
  path: string;
  /** Named by the user, so its absence is worth reporting. */
  named: boolean;
  /** A project's ./specs often holds its own notes, which must not be cited as a specification. */
  pdfOnly?: boolean;
}

export interface HttpSettings {
  /** Callers may unmask the keys and passwords in a capture. */
  allowsSecrets?: boolean;
  host: string;
  port: number;
  token?: string;
  /** Names besides loopback's that Host and Origin may give. */
  allowHosts: string[];
  /** The viewer is served beside MCP. */
  viewer?: boolean;
}

/** What flags and variables decide, with defaults applied and paths absolute. */
export interface Settings {
  folders: LibraryFolder[];
  cacheDir: string;
  toolsets: string[];
  /** Hides every tool that changes a device or writes a user's file. */
  readOnly: boolean;
  /** More folders that tools may send files from or write to. */
  allowPaths: string[];
  /** As in "hfp@1.7". */
  pins: string[];
  semantic: boolean;
  /** A folder with the embedding model, in place of a download. */
  modelDir?: string;
  offline: boolean;
  brokers: Broker[];
  /** Topic filters. */
  allowPublish: string[];
  proxy: ProxySettings;
  /** Set for the `mqtt` commands, which no agent chose, and which `allowPublish` does not bind. */
  isUsersOwnAct?: boolean;
  /** The process ends after an answer or a few, so what it loads should start quickly. */
  isBrief?: boolean;
  /** Set while serving over HTTP, where callers are not the user whose files these are. */
  http?: HttpSettings;
  /** Where the viewer keeps dropped files and finds its examples. Remote callers read them, and know only the alias. */
  viewerFolders?: ViewerFolder[];
  /** A folder with the OASIS documents, or the URL of a mirror, in place of OASIS's site. */
  sources?: string;
}

export interface ViewerFolder {
  alias: string;
  path: string;
}
