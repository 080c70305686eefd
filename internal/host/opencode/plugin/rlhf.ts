// Written by `rlhf init`; `rlhf uninstall` removes it.
// It passes OpenCode's events to `rlhf hook opencode`, and applies the replies.
import { spawn } from "node:child_process";
import type { Hooks, Plugin } from "@opencode-ai/plugin";

const binary = "{binary}";
const timeoutMs = 10_000;

type Transform = NonNullable<Hooks["experimental.chat.messages.transform"]>;
type Message = Parameters<Transform>[1]["messages"][number];
type Part = Message["parts"][number];

interface Reply {
  context?: string;
  notice?: string;
  /** Why the pending call must not run, or why the agent must go on. */
  deny?: string;
}

interface Session {
  /** The fields that all its events have. A subagent speaks in its parent's session. */
  envelope: { session_id: string; cwd: string; agent_id?: string };
  started?: boolean;
  compacting?: boolean;
  sentBack?: boolean;
  /** The calls that were let through, and have not been reported as ended. */
  running: Set<string>;
  /** Notes that OpenCode does not store, by the id of the part that they follow. */
  overlays: Map<string, string>;
}

/** Whatever goes wrong, the reply is empty. */
function hook(payload: object): Promise<Reply> {
  return new Promise((resolve) => {
    const input = JSON.stringify(payload);
    const child = spawn(binary, ["hook", "opencode"], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const finish = (reply: Reply) => {
      clearTimeout(timer);
      resolve(reply);
    };
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      finish({});
    }, timeoutMs);
    let output = "";
    child.on("error", () => { finish({}); });
    child.on("close", (status) => { finish(status === 0 ? parse(output) : {}); });
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => (output += chunk));
    child.stdin.on("error", () => undefined).end(input);
  });
}

function parse(output: string): Reply {
  try {
    return { ...(JSON.parse(output) as Reply) };
  } catch {
    return {};
  }
}

/** An error in a handler would fail the user's prompt or the agent's call. */
function failOpen<Args extends unknown[], Result>(handler: (...args: Args) => Promise<Result>) {
  return (...args: Args) => handler(...args).catch(() => undefined);
}

const isWritten = (part: Part) => part.type === "text" && !part.synthetic;
const isPrompt = ({ info, parts }: Message) => info.role === "user" && parts.some(isWritten);
const isSummary = ({ info }: Message) => info.role === "assistant" && info.summary === true;

/** The messages from the latest prompt on, without the tools' output. */
function lastTurn(messages: Message[]) {
  return messages.slice(Math.max(0, messages.findLastIndex(isPrompt))).map(({ info, parts }) => ({
    info: info.role === "user" ? { ...info, summary: undefined } : info,
    parts: parts.flatMap((part): object[] => {
      if (part.type === "tool") {
        return [{ ...part, state: { ...part.state, output: undefined, metadata: undefined, attachments: undefined } }];
      }
      return part.type === "text" ? [part] : [];
    }),
  }));
}

/** A part that only the model sees. Parts are sorted by id. */
function notesAfter({ id, sessionID, messageID }: Part, text: string): Part {
  return { id: `${id}-rlhf`, sessionID, messageID, type: "text", synthetic: true, text };
}

const joined = (...texts: (string | undefined)[]) => texts.filter(Boolean).join("\n\n");

export const rlhf: Plugin = ({ client, directory }) => {
  // `opencode run` shows no toast, and exits as soon as the agent stops.
  const headless = process.argv[2] === "run" && !process.argv.some((arg) => arg === "-i" || arg === "--interactive");
  const sessions = new Map<string, Session>();
  let stopping: Promise<unknown> = Promise.resolve();

  async function sessionOf(id: string): Promise<Session> {
    const known = sessions.get(id);
    if (known) return known;
    const { parentID } = (await client.session.get({ path: { id }, throwOnError: true })).data;
    const envelope = parentID ? { ...(await sessionOf(parentID)).envelope, agent_id: id } : { session_id: id, cwd: directory };
    const session = sessions.get(id) ?? { envelope, running: new Set(), overlays: new Map() };
    sessions.set(id, session);
    return session;
  }

  async function recent(id: string): Promise<Message[]> {
    const read = async (limit: number) => (await client.session.messages({ path: { id }, query: { limit } })).data ?? [];
    const few = await read(20);
    return few.length < 20 || few.some(isPrompt) ? few : read(500);
  }

  function show(message: string | undefined) {
    if (!message) return;
    if (headless) process.stderr.write(`${message}\n`);
    else client.tui.showToast({ body: { message, variant: "info", duration: 10_000 } }).catch(() => undefined);
  }

  const ask = (session: Session, event: string, fields: object) => hook({ hook_event_name: event, ...session.envelope, ...fields });

  async function tell(session: Session, event: string, fields: object): Promise<Reply> {
    const reply = await ask(session, event, fields);
    show(reply.notice);
    return reply;
  }

  async function prompt(session: Session, id: string, parts: Part[]): Promise<Reply> {
    await stopping;
    const turn = lastTurn(await recent(id));
    let start: Reply = {};
    // An undo of the first prompt takes the notes with it, as a compaction does.
    if (!session.started || turn.length === 0 || turn.some(({ info }) => info.summary === true)) {
      start = await ask(session, "session.start", { messages: turn });
      session.overlays.clear();
    }
    session.started = true;
    session.compacting = session.sentBack = false;
    const reply = await ask(session, "chat.message", { parts: parts.filter(isWritten), messages: turn });
    // One toast would replace the other.
    show(joined(start.notice, reply.notice));
    return { context: joined(start.context, reply.context) };
  }

  const stop = failOpen(async (id: string) => {
    const session = sessions.get(id);
    if (!session?.started) return;
    const messages = await recent(id);
    const { deny } = await tell(session, "session.idle", { messages: lastTurn(messages), final: headless || session.sentBack });
    const last = messages.findLast(isPrompt)?.info;
    if (!deny || last?.role !== "user") return;
    session.sentBack = true;
    await client.session.promptAsync({
      path: { id },
      body: { agent: last.agent, model: last.model, parts: [{ type: "text", synthetic: true, text: deny }] },
    });
  });

  const judge = failOpen(async (id: string, callID: string, tool: string, args: unknown) => {
    const session = await sessionOf(id);
    const { deny } = await tell(session, "tool.execute.before", { tool_use_id: callID, tool_name: tool, tool_input: args });
    if (!deny) session.running.add(callID);
    return deny;
  });

  /** No hook follows a tool that throws, so its error is found among the messages. */
  async function reportErrors(session: Session, messages: Message[]) {
    for (const part of messages.flatMap(({ parts }) => parts)) {
      if (part.type !== "tool" || part.state.status !== "error" || !session.running.delete(part.callID)) continue;
      const call = { tool_use_id: part.callID, tool_name: part.tool, tool_input: part.state.input };
      const { context } = await tell(session, "tool.execute.after", { ...call, error: part.state.error, messages: lastTurn(messages) });
      if (context) session.overlays.set(part.id, context);
    }
  }

  /** The agent goes on after an automatic compaction, with no prompt to carry the notes. */
  async function briefAgain(session: Session, messages: Message[]) {
    const carrier = messages.findLast(({ info }) => info.role === "user")?.parts.at(-1);
    if (!session.started || !session.compacting || !carrier || !messages.some(isSummary)) return;
    session.compacting = false;
    const { context } = await tell(session, "session.start", {});
    if (context) session.overlays.set(carrier.id, context);
  }

  function withOverlay(part: Part, notes: string | undefined): Part[] {
    if (!notes) return [part];
    if (part.type !== "tool" || part.state.status !== "error") return [part, notesAfter(part, notes)];
    return [{ ...part, state: { ...part.state, error: joined(part.state.error, notes) } }];
  }

  return Promise.resolve({
    // A command's template becomes the prompt, but only its arguments were typed.
    "command.execute.before": (input, { parts }) => {
      parts.filter((part) => part.type === "text").forEach((part, index) => {
        part.metadata = { ...part.metadata, rlhf: { typed: index === 0 ? input.arguments : "" } };
      });
      return Promise.resolve();
    },

    "chat.message": failOpen(async ({ sessionID }, { message, parts }) => {
      const last = parts.at(-1);
      if (!last || !parts.some(isWritten)) return;
      const session = await sessionOf(sessionID);
      const { context } = session.envelope.agent_id
        ? await tell(session, "subagent.start", { agent_type: message.agent })
        : await prompt(session, sessionID, parts);
      if (context) parts.push(notesAfter(last, context));
    }),

    "tool.execute.before": async ({ sessionID, callID, tool }, { args }) => {
      const denial = await judge(sessionID, callID, tool, args);
      if (denial) throw new Error(denial);
    },

    "tool.execute.after": failOpen(async (input, result) => {
      const session = await sessionOf(input.sessionID);
      session.running.delete(input.callID);
      const call = { tool_use_id: input.callID, tool_name: input.tool, tool_input: input.args as unknown };
      const exit = (result.metadata as { exit?: unknown } | undefined)?.exit;
      const { context } = await tell(session, "tool.execute.after", { ...call, output: result.output, exit });
      if (context) result.output = joined(result.output, context);
    }),

    "experimental.session.compacting": failOpen(async ({ sessionID }) => {
      (await sessionOf(sessionID)).compacting = true;
    }),

    "experimental.chat.messages.transform": failOpen(async (_, { messages }) => {
      const session = sessions.get(messages[0]?.info.sessionID ?? "");
      if (!session) return;
      await briefAgain(session, messages);
      await reportErrors(session, messages);
      for (const message of messages) {
        message.parts = message.parts.flatMap((part) => withOverlay(part, session.overlays.get(part.id)));
      }
    }),

    event: ({ event }) => {
      if (event.type === "session.idle") stopping = stopping.then(() => stop(event.properties.sessionID));
      return Promise.resolve();
    },

    dispose: failOpen(async () => {
      await stopping;
      await Promise.all([...sessions.values()].filter(({ started }) => started).map((session) => ask(session, "session.end", {})));
    }),
  } satisfies Hooks);
};
