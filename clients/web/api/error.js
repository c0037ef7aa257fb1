/** @import { Problem } from "./types.js" */

/** The server said no. Act on `name`, and show `message`. */
export class ApiError extends Error {
  /**
   * @param {Problem} problem
   * @param {number} [retryAfterMs]
   */
  constructor(problem, retryAfterMs = 0) {
    super(problem.detail);
    this.name = problem.name;
    this.status = problem.status;
    this.code = problem.code;
    this.problem = problem;
    this.retryAfterMs = retryAfterMs;
  }
}

/**
 * @param {unknown} error
 * @param {...string} names
 * @returns {error is ApiError}
 */
export function isProblem(error, ...names) {
  return error instanceof ApiError && names.includes(error.name);
}

/**
 * Whether the player has to choose what happens next, because their session will not work again.
 * @param {unknown} error
 * @returns {error is ApiError}
 */
export function endsSession(error) {
  return isProblem(error, "session-unknown", "player-deleted", "player-banned");
}
