// What a person does and sees, by the names that a screen reader would give.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

export class User {
  static async at(page, url) {
    await page.goto(url);
    await page.locator(".card").first().waitFor();
    return Object.assign(new User(), { page });
  }

  cell = (point) => this.page.locator(`[data-point="${point}"]`);
  button = (name) => this.page.getByRole("button", { name, exact: true });
  card = (name) => this.page.getByRole("region", { name, exact: true });
  field = (name) => this.page.getByRole("textbox", { name, exact: true });
  entry = (name) => this.page.getByRole("listitem").getByRole("button", { name }).first();
  canPress = (name) => this.page.getByRole("button", { name, exact: true, disabled: false }).waitFor();
  press = (name) => this.button(name).first().click();
  go = (name) => this.page.getByRole("navigation").getByRole("button", { name }).click();
  sees = (text) => this.page.getByText(text).first().waitFor();
  reads = (point, text) => this.cell(point).and(this.page.getByLabel(text)).waitFor();

  async choose(label, option) {
    await this.page.getByRole("combobox", { name: label, exact: true }).selectOption({ label: option });
  }

  seesStones(count) {
    return this.page.waitForFunction((count) => document.querySelectorAll(".stone").length === count, count);
  }

  /** Clicks each point, and waits for its stone. */
  async place(...points) {
    for (const point of points) {
      await this.page.locator(".board.live").waitFor();
      await this.cell(point).click();
      await this.reads(point, /, (Black|White|X|O)\b/);
    }
  }

  async openText(text) {
    await this.press("Open");
    await this.page.getByLabel("Or text").fill(text);
    await this.press("Open the text");
  }

  async openFile(name, contents) {
    await this.press("Open");
    await this.page.getByLabel("A file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(contents) });
  }

  /** Playwright cannot yet see Firefox's downloads, nor make it count clicks. */
  get #isInFirefox() {
    return this.page.context().browser().browserType().name().includes("firefox");
  }

  async doubleClick(locator) {
    if (!this.#isInFirefox) return locator.dblclick();
    await locator.scrollIntoViewIfNeeded();
    const { x, y } = await locator.boundingBox();
    await locator.click();
    const again = ([x, y]) =>
      document.elementFromPoint(x, y).dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }));
    await this.page.evaluate(again, [x + 9, y + 9]);
  }

  async download(name) {
    if (this.#isInFirefox) {
      await this.page.evaluate(() => {
        globalThis.makeAddress ??= URL.createObjectURL;
        globalThis.downloaded = new Promise((resolve) => {
          URL.createObjectURL = (blob) => {
            if (blob.size > 0) resolve(blob.bytes());
            return makeAddress(blob);
          };
        });
      });
      await this.press(name);
      return Buffer.from(await this.page.evaluate(async () => (await downloaded).toBase64()), "base64");
    }
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await download.path());
  }

  async save(format) {
    await this.press("Share");
    return this.download(format);
  }

  /** Opens the page in another tab. */
  async newTab() {
    return User.at(await this.page.context().newPage(), this.page.url());
  }

  async reload() {
    await this.page.reload();
    await this.page.locator(".card").first().waitFor();
  }

  async playsPerson() {
    await this.choose("Opponent", "Another person");
    await this.sees("Player 2");
    return this;
  }

  async reviews(moves) {
    await this.openText(moves);
    await this.seesStones(moves.split(" ").length);
    await this.go("Review");
    await this.canPress("Keep the lessons as notes");
  }

  /** Waits until `read` gives what is expected, which may be a pattern. */
  async finds(read, expected) {
    for (let tries = 0; ; tries++) {
      const found = await read();
      try {
        return expected instanceof RegExp ? assert.match(found, expected) : assert.deepEqual(found, expected);
      } catch (error) {
        if (tries === 200) throw error;
      }
      await this.page.waitForTimeout(100);
    }
  }

  /** The entries of a list in Games. */
  lists(name, count) {
    return this.finds(() => this.card(name).getByRole("listitem").count(), count);
  }

  /** Whether all of it is on the screen, with nothing over it. */
  isInSight(locator) {
    return locator.first().evaluate((element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const corners = [left + 4, right - 4].flatMap((x) =>
        [top + 4, bottom - 4].map((y) => document.elementFromPoint(x, y)),
      );
      return corners.every((found) => element.contains(found));
    });
  }

  async findsNoBarrier() {
    await this.page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    const { violations } = await this.page.evaluate(() => axe.run());
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      [],
    );
  }
}
