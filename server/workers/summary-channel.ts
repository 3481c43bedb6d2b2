/**
 * Workers get each other's summaries from the thread that keeps the cache, not directly. So that thread knows what a
 * summary rests on before any result rests on the summary, even if its worker dies.
 */
import { randomUUID } from "node:crypto";
import { BroadcastChannel, receiveMessageOnPort, type MessagePort } from "node:worker_threads";
import type { PackedSummaries, ScanSummaries } from "../cache/summaries";

export function openSummaryChannel(): BroadcastChannel {
  return new BroadcastChannel(randomUUID());
}

export function listenForSummaries(name: string, summaries: ScanSummaries): void {
  const channel = new BroadcastChannel(name);
  // Between two files, Node.js delivers them. Within one, they are fetched.
  channel.onmessage = ({ data }) => summaries.include(data as PackedSummaries);
  channel.unref();
  summaries.receive = function* () {
    for (let next; (next = receiveMessageOnPort(channel as unknown as MessagePort));)
      yield* next.message as PackedSummaries;
  };
}
