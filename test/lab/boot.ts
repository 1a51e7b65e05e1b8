import { bootLab } from "../support/radio/lab.ts";

export const setup = bootLab;
