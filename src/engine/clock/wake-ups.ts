/** Watchers, by number, that something they read has changed for. Each is listed once. */
export class WakeUps {
  size = 0;
  private readonly listed: Uint8Array;
  private readonly list: Int32Array;

  constructor(watchers: number) {
    this.listed = new Uint8Array(watchers);
    this.list = new Int32Array(watchers);
  }

  wake(watcher: number): void {
    if (this.listed[watcher] === 1) return;
    this.listed[watcher] = 1;
    this.list[this.size++] = watcher;
  }

  isAwake(watcher: number): boolean {
    return this.listed[watcher] === 1;
  }

  wakeAll(): void {
    for (let watcher = 0; watcher < this.list.length; watcher++) this.wake(watcher);
  }

  take(): number {
    const watcher = this.list[--this.size];
    this.listed[watcher] = 0;
    return watcher;
  }

  reset(): void {
    this.size = 0;
    this.listed.fill(0);
  }
}
