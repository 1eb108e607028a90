/** From world units, with y upwards, to CSS pixels. */
import type { Bounds } from "../../src/model/checked-spaces.ts";
import type { Size } from "../common/size.ts";

/** A point is at `(left + x * scale, top - y * scale)`. */
export interface Projection {
  readonly left: number;
  readonly top: number;
  readonly scale: number;
  /** 1 when the whole world is in view. */
  readonly zoom: number;
}

const MARGIN = 22;
const LEAST_ZOOM = 0.1;
const MOST_ZOOM = 2000;

export class Camera {
  private zoom = 1;
  private margin = MARGIN;
  /** Absent while the view is centred on the world. */
  private centre?: readonly [number, number];
  private size: Size = { width: 0, height: 0 };
  private bounds: Bounds = [0, 0, 1, 1];

  frame(bounds: Bounds, size: Size, margin = MARGIN): void {
    this.margin = margin;
    this.bounds = bounds;
    this.size = size;
  }

  get projection(): Projection {
    const [x0, y0, x1, y1] = this.bounds;
    const { width, height } = this.size;
    const whole = Math.min(
      Math.max(1, width - 2 * this.margin) / (x1 - x0),
      Math.max(1, height - 2 * this.margin) / (y1 - y0),
    );
    const scale = whole * this.zoom;
    const [x, y] = this.centre ?? [(x0 + x1) / 2, (y0 + y1) / 2];
    return { left: width / 2 - x * scale, top: height / 2 + y * scale, scale, zoom: this.zoom };
  }

  toWorld(left: number, top: number): [number, number] {
    const { projection } = this;
    return [(left - projection.left) / projection.scale, (projection.top - top) / projection.scale];
  }

  lookAt(point: readonly [number, number]): void {
    this.centre = point;
  }

  pan(right: number, down: number): void {
    this.centre = this.toWorld(this.size.width / 2 - right, this.size.height / 2 - down);
  }

  /** The point under (left, top) stays there. */
  magnify(factor: number, left = this.size.width / 2, top = this.size.height / 2): void {
    const point = this.toWorld(left, top);
    this.zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.zoom * factor));
    this.lookAt(point);
    this.pan(left - this.size.width / 2, top - this.size.height / 2);
  }

  fit(): void {
    this.zoom = 1;
    this.centre = undefined;
  }
}
