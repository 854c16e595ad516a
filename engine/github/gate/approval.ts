import type { BaseChanges } from "../../compare/approval.js";
import { messageOf } from "../../util/errors.js";
import { Api, isBot, isSameUser, type Review, type User } from "../api.js";
import type { Pull } from "../event.js";
import type { Inputs } from "../inputs.js";
import { approvalCodesIn } from "../slash.js";

export interface Approval {
  /** Who approved, if anyone did. */
  by?: string;
  /** The attempts that do not count. */
  refused: { login: string; reason: string }[];
  /** Why GitHub could not be asked. */
  failure?: string;
}

/** A comment or a review that holds an approval code. */
interface Attempt {
  user: User;
  codes: string[];
  at: string | undefined;
  isEdited(): Promise<boolean>;
  review?: Review;
}

/** Whether a user asked for changes at or after a moment. A missing time counts against the approval. */
function hasObjected(reviews: readonly Review[], { user, at }: Attempt): boolean {
  return reviews.some(
    (review) =>
      review.state === "CHANGES_REQUESTED" &&
      isSameUser(review.user, user) &&
      !(Date.parse(review.submitted_at ?? "") < Date.parse(at ?? "")),
  );
}

async function search(api: Api, number: number, code: string, allowsSelfApproval: boolean): Promise<Approval> {
  const [pull, comments, reviews] = await Promise.all([api.pull(number), api.comments(number), api.reviews(number)]);
  const attempts = [
    ...comments.map((comment) => ({
      user: comment.user,
      codes: approvalCodesIn(comment.body),
      at: comment.created_at,
      // GitHub also moves `updated_at` on comments that nobody edited.
      isEdited: async () => comment.updated_at !== comment.created_at && ((await api.isEdited(comment)) ?? true),
    })),
    ...reviews.map((review) => ({
      user: review.user,
      codes: approvalCodesIn(review.body),
      at: review.submitted_at,
      isEdited: async () => (await api.isEdited(review)) ?? false,
      review,
    })),
  ].flatMap(({ user, ...attempt }): Attempt[] => (user && attempt.codes.length > 0 ? [{ user, ...attempt }] : []));

  const problemWith = async (attempt: Attempt): Promise<string | undefined> => {
    const { user, codes, review } = attempt;
    if (!codes.includes(code)) return "its code is not that of these baselines";
    if (isBot(user)) return "a bot cannot approve";
    if (isSameUser(user, pull.user) && !allowsSelfApproval) return "the author cannot approve";
    if (hasObjected(reviews, attempt)) return "they have since requested changes";
    if (review && !["APPROVED", "COMMENTED"].includes(review.state)) return "the review is dismissed or pending";
    if (!(await api.canWrite(user))) return "they have no write access";
    // Anyone with write access can edit another's words.
    return (await attempt.isEdited()) ? "it was edited" : undefined;
  };
  const refused: Approval["refused"] = [];
  for (const attempt of attempts) {
    const reason = await problemWith(attempt);
    if (reason === undefined) return { by: attempt.user.login, refused: [] };
    refused.push({ login: attempt.user.login, reason });
  }
  return { refused };
}

/**
 * Undefined if none is needed, or there is no pull request to give it in. It asks GitHub, and not the event, so that a run
 * which is started again sees what was said since.
 */
export async function findApproval(inputs: Inputs, pull?: Pull, changes?: BaseChanges): Promise<Approval | undefined> {
  if (!pull || !changes?.needsApproval.length) return undefined;
  try {
    return await search(new Api(inputs.token), pull.number, changes.approvalCode ?? "", inputs.allowsSelfApproval);
  } catch (error) {
    return { refused: [], failure: messageOf(error) };
  }
}
