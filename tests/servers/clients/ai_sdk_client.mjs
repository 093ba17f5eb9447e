// A tool-calling exchange in Vercel's AI SDK, plain and then streamed.

import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const timer_start = tool({
  description: "Start a countdown.",
  inputSchema: z.object({ length: z.number() }),
  execute: ({ length }) => {
    console.log(`timer_start ${length}`);
    return `started ${length}`;
  },
});
const request = (prompt) => ({ model: openai("mine"), tools: { timer_start }, stopWhen: stepCountIs(2), prompt });

console.log((await generateText(request("set a timer for ten minutes"))).text);
console.log(await streamText(request("倒计时五分钟")).text);
