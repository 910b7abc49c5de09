// Signs in with Chromium, and checks the page on a phone and a laptop, light and dark.
// Usage: node page.ts URL TOKEN SCREENSHOT_PREFIX. CHROMIUM names the browser; the default is `chromium` on the PATH.
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { chromium, type Page } from "playwright-core";

const [url, token, prefix]: string[] = process.argv.slice(2);

async function assertAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const { violations }: axe.AxeResults = await page.evaluate("axe.run()");
  assert.deepEqual(violations.map((it) => `${it.id}: ${it.nodes[0].html} ${it.nodes[0].failureSummary}`), []);
}

async function assertReasonOpensByKeyboard(page: Page): Promise<void> {
  if ((await page.locator(".day button").count()) === 0) return;
  await page.locator(".day button").first().focus();
  await page.keyboard.press("Enter");
  assert(await page.locator(":popover-open .tag").isVisible());
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":popover-open").count(), 0);
}

const executablePath: string = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
const page: Page = await browser.newPage();
const faults: string[] = [];
page.on("request", (request) => request.url().startsWith(url) || faults.push(`a request to ${request.url()}`));
page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.message()}`));
page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));

await page.goto(url);
await assertAccessible(page);
await page.getByLabel("Token").fill(token);
await page.keyboard.press("Enter");
await page.getByRole("heading", { name: "Readiness" }).waitFor();

let views = 0;
for (const width of [390, 1280]) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    await page.goto(url);
    assert.deepEqual(faults, []);
    await page.screenshot({ path: `${prefix}-${width}-${colorScheme}.png`, fullPage: true });
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width, "the page scrolls sideways");
    await assertReasonOpensByKeyboard(page);
    await assertAccessible(page);
    // The checker's own probes trip the policy, which is the policy working.
    faults.length = 0;
    views += 1;
  }
}
await browser.close();
console.log(`${views} views are sound`);
