/** Why a call of a socket or of rclnodejs failed. */
export const reasonOf = (error: unknown): string => (error as Error | undefined)?.message ?? String(error);
