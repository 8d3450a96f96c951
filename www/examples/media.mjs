// An image and a sound, both computed.
import { crc32, deflateSync } from "node:zlib";
import { z } from "zod";
import { READ_ONLY } from "./results.mjs";

const JULIA_CONSTANTS = { spiral: [-0.7269, 0.1889], dragon: [-0.835, -0.2321], coral: [-0.4, 0.6] };
const SEMITONES = { major: [0, 4, 7, 12], minor: [0, 3, 7, 12], seventh: [0, 4, 7, 10] };

export function addMediaTools(server) {
  server.registerTool(
    "draw_fractal",
    {
      title: "Draw a fractal",
      description: "Draws a Julia set and returns it as an image.",
      inputSchema: z.object({
        shape: z.enum(Object.keys(JULIA_CONSTANTS)).default("spiral").meta({ title: "Shape" }),
        zoom: z.number().min(0.5).max(50).default(1).meta({ title: "Zoom" }),
      }),
      annotations: READ_ONLY,
    },
    ({ shape, zoom }) => media("image", "image/png", juliaSet(JULIA_CONSTANTS[shape], zoom)),
  );

  server.registerTool(
    "play_chord",
    {
      title: "Play a chord",
      description: "Synthesises a chord on middle C and returns it as audio.",
      inputSchema: z.object({
        chord: z.enum(Object.keys(SEMITONES)).default("major").meta({ title: "Chord" }),
      }),
      annotations: READ_ONLY,
    },
    ({ chord }) => media("audio", "audio/wav", arpeggio(SEMITONES[chord])),
  );
}

const media = (type, mimeType, bytes) => ({ content: [{ type, mimeType, data: bytes.toString("base64") }] });

const bigEndian = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");
const littleEndian = (number) => bigEndian(number).reverse();

function juliaSet([real, imaginary], zoom) {
  const [width, height] = [720, 400];
  const scale = 3.3 / zoom / width;
  // Each row is a filter byte, left at 0, and then one palette index a pixel.
  const rows = Buffer.alloc((width + 1) * height);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      let [x, y, steps] = [(column - width / 2) * scale, (row - height / 2) * scale, 0];
      for (; steps < 255 && x * x + y * y < 64; steps++) {
        const nextX = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = nextX;
      }
      rows[row * (width + 1) + 1 + column] = steps;
    }
  }
  const palette = Array.from({ length: 256 }, (_, steps) => {
    const heat = steps / 255;
    return [
      14 + 241 * Math.min(1, heat * 1.7),
      12 + 225 * heat ** 1.4,
      40 + 215 * Math.sin(2.5 * heat ** 0.5),
    ];
  });
  const chunk = (type, ...data) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return Buffer.concat([bigEndian(body.length - 4), body, bigEndian(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", bigEndian(width), bigEndian(height), Buffer.from([8, 3, 0, 0, 0])),
    chunk("PLTE", Buffer.from(palette.flat())),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND"),
  ]);
}

function arpeggio(semitones) {
  const rate = 16_000;
  const samples = Buffer.alloc(2 * rate * 2);
  for (let index = 0; index < samples.length / 2; index++) {
    const level = semitones.reduce((sum, semitone, position) => {
      const time = Math.max(0, index / rate - position * 0.15);
      return sum + Math.sin(2 * Math.PI * 261.63 * 2 ** (semitone / 12) * time) * Math.exp(-3 * time);
    }, 0);
    samples.writeInt16LE(Math.round(level * 7000), index * 2);
  }
  const chunk = (type, ...data) => {
    const body = Buffer.concat(data);
    return Buffer.concat([Buffer.from(type), littleEndian(body.length), body]);
  };
  const [monoPcm, sixteenBits] = [Buffer.from([1, 0, 1, 0]), Buffer.from([2, 0, 16, 0])];
  const format = chunk("fmt ", monoPcm, littleEndian(rate), littleEndian(rate * 2), sixteenBits);
  return chunk("RIFF", Buffer.from("WAVE"), format, chunk("data", samples));
}
