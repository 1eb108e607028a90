/**
 * Draws agents straight into pixels. A canvas path costs about a microsecond an agent and more to fill; here the cost
 * follows the pixels covered, which the screen bounds. Coordinates are device pixels, and colours are opaque pixels.
 */
export class Raster {
  readonly image: ImageData;
  readonly width: number;
  readonly height: number;
  private readonly pixels: Uint32Array;

  constructor(width: number, height: number) {
    this.image = new ImageData(width, height);
    this.width = width;
    this.height = height;
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  clear(): void {
    this.pixels.fill(0);
  }

  /** Edges fall on whole pixels, so that the cells of a grid tile exactly. */
  square(x: number, y: number, half: number, gap: number, color: number): void {
    const { pixels, width, height } = this;
    const left = Math.floor(x - half + 0.501);
    const top = Math.floor(y - half + 0.501);
    const right = Math.min(width, Math.max(left + 1, Math.floor(x + half + 0.501) - gap));
    const bottom = Math.min(height, Math.max(top + 1, Math.floor(y + half + 0.501) - gap));
    for (let row = Math.max(0, top); row < bottom; row++) {
      for (let column = Math.max(0, left); column < right; column++) pixels[row * width + column] = color;
    }
  }

  disc(x: number, y: number, radius: number, color: number): void {
    const reach = radius + 0.5;
    const right = Math.min(this.width, x + radius);
    const bottom = Math.min(this.height, y + radius);
    for (let row = Math.max(0, Math.floor(y - radius)); row < bottom; row++) {
      const dy = row + 0.5 - y;
      for (let column = Math.max(0, Math.floor(x - radius)); column < right; column++) {
        const dx = column + 0.5 - x;
        this.cover(row * this.width + column, reach - Math.sqrt(dx * dx + dy * dy), color);
      }
    }
  }

  /** A dart that points along `heading`, in degrees counter-clockwise from east. */
  dart(x: number, y: number, radius: number, heading: number, color: number): void {
    const cosine = Math.cos((heading * Math.PI) / 180);
    const sine = Math.sin((heading * Math.PI) / 180);
    const length = 1.6 * radius;
    const right = Math.min(this.width, x + length);
    const bottom = Math.min(this.height, y + length);
    for (let row = Math.max(0, Math.floor(y - length)); row < bottom; row++) {
      const dy = y - row - 0.5;
      for (let column = Math.max(0, Math.floor(x - length)); column < right; column++) {
        const dx = column + 0.5 - x;
        const along = dx * cosine + dy * sine;
        const across = Math.abs(dy * cosine - dx * sine);
        // Distances inside the flank and inside the notch of the tail.
        const flank = 0.35 * (length - along) - 0.937 * across;
        const tail = 0.9 * (along + 0.65 * radius) + 0.436 * across;
        this.cover(row * this.width + column, Math.min(flank, tail) + 0.5, color);
      }
    }
  }

  /** Lays `color` over the share `coverage` of a pixel. */
  private cover(position: number, coverage: number, color: number): void {
    if (coverage <= 0) return;
    if (coverage >= 1) {
      this.pixels[position] = color;
      return;
    }
    const below = this.pixels[position];
    const alpha = 255 * coverage + (below >>> 24) * (1 - coverage);
    const weight = ((256 * 255 * coverage) / alpha) | 0;
    const redBlue = (((color & 0xff00ff) * weight + (below & 0xff00ff) * (256 - weight)) >>> 8) & 0xff00ff;
    const green = (((color & 0xff00) * weight + (below & 0xff00) * (256 - weight)) >>> 8) & 0xff00;
    this.pixels[position] = (alpha << 24) | green | redBlue;
  }
}
