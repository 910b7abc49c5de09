// Signs in with Chromium, and drives every page on a phone and a laptop, light and dark, with and without script.
// Usage: node page.ts URL TOKEN SCREENSHOT_PREFIX [PATH...]. CHROMIUM names the browser; the default is `chromium` on the PATH.
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { chromium, type Locator, type Page } from "playwright-core";

const [url, token, prefix, ...morePaths]: string[] = process.argv.slice(2);
const paths: string[] = ["/", "/plan", "/day/yesterday", "/activities", "/trends", ...morePaths, "/login"];
const LARGEST_PAGE = 150_000;
const MOST_TABS_TO_LAST_WEEK = 6;

interface Setting {
  width: number;
  colorScheme: "light" | "dark";
  javaScriptEnabled: boolean;
}

const settings: Setting[] = [390, 1280].flatMap((width): Setting[] => [
  { width, colorScheme: "light", javaScriptEnabled: true },
  { width, colorScheme: "dark", javaScriptEnabled: true },
  { width, colorScheme: "light", javaScriptEnabled: false },
]);

async function assertAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const { violations }: axe.AxeResults = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
  assert.deepEqual(violations.map((it) => `${it.id}: ${it.nodes[0].html} ${it.nodes[0].failureSummary}`), []);
}

async function assertNoSidewaysScrolling(page: Page, width: number): Promise<void> {
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width, "the page scrolls sideways");
}

/** The readout must show the table's first row at the left edge, and its last at the right. */
async function assertReadsOut(page: Page, chart: Locator): Promise<void> {
  const cells = async (row: Locator): Promise<string[]> => (await row.locator("th, td").allTextContents()).map((text) => text.trim());
  const [first, last] = [await cells(chart.locator("tbody tr").first()), await cells(chart.locator("tbody tr").last())];
  const readout = (): Promise<string[]> => chart.locator(".readout b").allTextContents();
  const plots: Locator = chart.getByRole("slider");
  await plots.press("Home");
  assert.deepEqual(await readout(), first);
  await plots.press("End");
  assert.deepEqual(await readout(), last);
  await plots.tap({ position: { x: 0, y: 60 } });
  assert.deepEqual(await readout(), first);
  const box = await plots.boundingBox();
  assert(box);
  await page.mouse.move(box.x + box.width - 1, box.y + 60);
  // On a phone, one pixel may hold many days, so any row within two pixels of the last will do.
  const rows: [string, number][] = await chart
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row): [string, number] => [row.children[0].textContent.trim(), Number(row.dataset.x)]));
  const atTheEdge = rows.filter(([, place]) => ((rows[rows.length - 1][1] - place) * box.width) / 1000 <= 2);
  assert(atTheEdge.map(([name]) => name).includes((await readout())[0]));
}

async function assertValuesOpen(chart: Locator): Promise<void> {
  await chart.locator("summary").press("Enter");
  assert(await chart.locator("tbody td").first().isVisible());
}

async function drive(page: Page, path: string, setting: Setting, faults: string[]): Promise<void> {
  const { width, colorScheme, javaScriptEnabled } = setting;
  const response = await page.goto(url + path);
  assert(response);
  assert.equal(response.status(), 200);
  const size: number = (await response.body()).length;
  assert(size < LARGEST_PAGE, `it has ${size} bytes`);
  await assertNoSidewaysScrolling(page, width);
  if (javaScriptEnabled) {
    const name: string = path.slice(1).replaceAll(/\W+/g, "-") || "today";
    await page.screenshot({ path: `${prefix}-${name}-${width}-${colorScheme}.png`, fullPage: true });
    await assertAccessible(page);
  }
  for (const chart of colorScheme === "light" ? await page.locator("figure").all() : []) {
    await (javaScriptEnabled ? assertReadsOut(page, chart) : assertValuesOpen(chart));
  }
  await assertNoSidewaysScrolling(page, width);
  assert.deepEqual(faults, []);
}

async function assertLastWeekIsNear(page: Page): Promise<void> {
  await page.goto(`${url}/plan`);
  const link: Locator = page.getByRole("link", { name: "Last week" });
  if ((await link.count()) === 0) return;
  for (let tabs = 0; (await page.locator(":focus").count()) === 0 || (await link.and(page.locator(":focus")).count()) === 0; tabs += 1) {
    assert(tabs < MOST_TABS_TO_LAST_WEEK, "last week is too many Tabs away");
    await page.keyboard.press("Tab");
  }
}

async function signIn(page: Page): Promise<void> {
  await page.goto(`${url}/trends?range=3m`);
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Trends" }).waitFor();
}

async function signOut(page: Page): Promise<void> {
  await page.goto(url);
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByLabel("Token").waitFor();
  assert.equal((await page.goto(`${url}/plan`))?.status(), 401);
}

const executablePath: string = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
let views = 0;
for (const setting of settings) {
  const { width, ...rest } = setting;
  const page: Page = await browser.newPage({ viewport: { width, height: 900 }, hasTouch: true, ...rest });
  await signIn(page);
  const faults: string[] = [];
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`a request to ${request.url()}`));
  page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.message()}`));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  for (const path of paths) {
    await drive(page, path, setting, faults).catch((cause: unknown) => {
      throw new Error(`${path} with ${JSON.stringify(setting)}`, { cause });
    });
    views += 1;
  }
  await assertLastWeekIsNear(page);
  await signOut(page);
  await page.close();
}
await browser.close();
console.log(`${views} views are sound`);
