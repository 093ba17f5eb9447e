// Drives the console in a browser. Prints one JSON object with what the page showed at each step.
import { chromium } from "playwright-core";

const { CHROMIUM, CONSOLE_URL, CONSOLE_TOKEN, REPORT_URL } = process.env;
const browser = await chromium.launch({ executablePath: CHROMIUM });
const context = await browser.newContext({
  viewport: { width: 390, height: 800 },
  permissions: ["clipboard-read", "clipboard-write"],
});
const page = await context.newPage();
const seen = { fixtures: [] };
const focused = () => page.evaluate(() => document.activeElement.id);
const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

async function logIn(token) {
  await page.fill("#token", token);
  await page.press("#token", "Enter");
}

async function say(text) {
  await page.fill("#text", text);
  await page.waitForSelector("#copy:enabled");
  return {
    marks: await page.locator("#marked").evaluate((marked) => [...marked.childNodes].map((node) => node.textContent).join("|")),
    colours: await page.locator("#tiers div").evaluateAll((boxes) => boxes.map((box) => box.className).join("")),
    why: await page.textContent("#why"),
  };
}

async function copy(text) {
  await say(text);
  await page.click("#copy");
  await shows("#copy", "Copied");
  seen.fixtures.push(await page.evaluate(() => navigator.clipboard.readText()));
}

await page.goto(CONSOLE_URL);
await shows("#login", "INTENTD_TOKEN");
seen.firstFocus = await focused();
await logIn("wrong");
await shows("#problem", "not the daemon's token");
await logIn(`“${CONSOLE_TOKEN}”`);
await shows("#problem", "curly quotes");
await page.reload();
await logIn(CONSOLE_TOKEN);
await shows("#tools", "translate");
seen.laterFocus = await focused();

seen.repeated = await say("translate late");
seen.markup = await say("translate 😀 <b>late");
seen.several = await say("order 1 then order 2");
seen.joke = await say("tell me a joke");
seen.negated = await say("don't order 5");
seen.lacking = await say("remind me");
seen.denied = await say("wipe the disk");
seen.overflow = await overflow();

for (const text of ["order 9007199254740993", "remind me in 10 minutes", "remind me", "wipe the disk"]) await copy(text);
await page.fill("#role", "admin");
await page.fill("#timezone", "America/Lima");
for (const text of ["wipe the disk please", "remind me tomorrow at 9am"]) await copy(text);

await say("sing a song");
await page.press("#text", "Enter");
await shows("#tiers", "being asked");

await say("order 7");
await context.setOffline(true);
await page.fill("#text", "order 8");
await shows("#problem", "does not answer");
await page.waitForFunction(() => document.getElementById("reply").textContent === "");
await context.setOffline(false);
await shows("#reply", '"id": 8');

await page.goto(REPORT_URL);
seen.reportOverflow = await overflow();
seen.reportRowHeight = (await page.locator("td", { hasText: "unanswered" }).boundingBox()).height;
await browser.close();
console.log(JSON.stringify(seen));
