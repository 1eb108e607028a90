/** The one time that agents, blocks and stocks share, in the model's unit. */
export class Clock {
  now = 0;
}
