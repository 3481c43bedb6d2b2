/**
 * Workers get each other's summaries from the thread that keeps the cache, not directly. So that thread knows what a
 * summary rests on before any result rests on the summary, even if its worker dies.
 */
import { randomUUID } from "node:crypto";
import { BroadcastChannel, receiveMessageOnPort, type MessagePort } from "node:worker_threads";
import type { PackedSummaries } from "../cache/summaries";

export function openSummaryChannel(): BroadcastChannel {
  return new BroadcastChannel(randomUUID());
}

/** Gives a function that fetches what has come since it was last called, also in the middle of a file. */
export function listenForSummaries(name: string): () => PackedSummaries {
  const channel = new BroadcastChannel(name);
  const delivered: PackedSummaries[] = [];
  channel.onmessage = ({ data }) => delivered.push(data as PackedSummaries);
  channel.unref();
  return () => {
    for (let next; (next = receiveMessageOnPort(channel as unknown as MessagePort));)
      delivered.push(next.message as PackedSummaries);
    return delivered.splice(0).flat();
  };
}
