// What scripts/build-site.sh generates from web/wasm, as pentad.js.

export default function load(): Promise<unknown>;
export function answer(request: string): void;
export function bench(): string;
