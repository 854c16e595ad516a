import { type MarkdownReport, reportText } from "../../report/markdown/report.js";
import { messageOf } from "../../util/errors.js";
import { Api, type Comment, isBot, isSameUser, statusOf } from "../api.js";
import type { Pull } from "../event.js";
import type { Inputs } from "../inputs.js";
import { annotate, log } from "../log.js";
import { marker } from "../slash.js";

// GitHub takes 65,536 characters, and the marker needs some.
const COMMENT_BYTES = 60_000;

/** Anyone can write the marker, and would stay free to edit a report that was put into their comment. */
async function findOurs(api: Api, number: number, start: string): Promise<Comment | undefined> {
  const marked = (await api.comments(number)).filter(({ body }) => body?.startsWith(start));
  const byBot = marked.find(({ user }) => user && isBot(user));
  if (byBot || marked.length === 0) return byBot;
  const owner = await api.tokenOwner();
  return marked.find(({ user }) => isSameUser(user, owner));
}

/** Keeps a project's one comment up to date, and starts it only for news. The verdict never depends on it. */
export async function postComment(inputs: Inputs, pull: Pull, report: MarkdownReport, isNews: boolean): Promise<void> {
  const start = marker(`report ${inputs.folder}`);
  const body = `${start}\n\n${reportText(report, COMMENT_BYTES)}`;
  try {
    const api = new Api(inputs.token);
    const ours = await findOurs(api, pull.number, start);
    if (ours ? ours.body === body : !isNews) return;
    if (ours && (await api.pull(pull.number)).head.sha !== pull.head.sha)
      log("The pull request has a newer commit, so the comment is left to that commit's run.");
    else await (ours ? api.editComment(ours.id, body) : api.addComment(pull.number, body));
  } catch (error) {
    const reason =
      statusOf(error) === 403 ? "the token may not write, as is usual for a fork or Dependabot" : messageOf(error);
    annotate({ level: "warning", message: `No comment was posted: ${reason}. The report is in the job summary.` });
  }
}
