/** Tells namesakes apart in the order in which they come: `Dock`, `Dock[2]`… */
export class Namesakes {
  private readonly counts = new Map<string, number>();

  label(name: string): string {
    const count = (this.counts.get(name) ?? 0) + 1;
    this.counts.set(name, count);
    return count === 1 ? name : `${name}[${count}]`;
  }
}
