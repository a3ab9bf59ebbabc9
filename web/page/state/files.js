// Files on their way to the engine, and from it to the user's disk.

/** @import { Answers } from "../engine/types.js" */

/** In base64 this fills the 32 MiB that a request may have. */
const LARGEST_FILE = 23 << 20;
const PICTURE_PIXELS = 1200;

/**
 * The fields of a request that hold the file.
 * @type {(file: File) => Promise<{name: string, base64: string}>}
 */
export function fieldsOfFile(file) {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST_FILE) throw new Error("it is larger than the page's limit of 23 MiB");
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** @type {(written: Answers["write"]) => Blob} */
export const blobOf = ({ text, base64 = "" }) =>
  new Blob([text ?? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);

/** @type {(svg: string) => Promise<Blob>} */
export async function pngOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PICTURE_PIXELS, Math.round((PICTURE_PIXELS * image.height) / image.width));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** @type {(blob: Blob, name: string) => void} */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
