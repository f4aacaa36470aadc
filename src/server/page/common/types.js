// What a view is, and what the API answers. docs/openapi.yaml describes the fields.

/**
 * @typedef {object} View
 * @property {HTMLElement} node
 * @property {() => Promise<void>} [refresh] Runs when it is shown, and after each change.
 * @property {number} [everyMs] And this often.
 * @property {string} [ifGone] Where to go if the server no longer has what it shows.
 * @property {() => void} [pause] When the tab is hidden, or the server is away.
 * @property {() => void} [close]
 * @property {Shortcuts} [keys]
 *
 * @typedef {Record<string, () => unknown>} Shortcuts By the key's name, which may start with "Ctrl+".
 * @typedef {number[]} Box Left, top, width and height.
 * @typedef {{time: number, box: Box}} KeyBox
 *
 * @typedef {{people: number, sources: number, pack: string, sighting_days: number, indexed: boolean,
 *   gallery: string, may_index: boolean, max_upload_mb: number, liveness_missing: boolean}} Status
 * @typedef {{id: number, name: string, samples: number}} Person
 * @typedef {Person & {added: number, warnings: string[]}} Enrolled
 * @typedef {{id: number, source: string, enrolled_at: string, weak: boolean, suspicious: boolean,
 *   resembles: string | null}} Sample
 * @typedef {Person & {faces: Sample[], rejections: {id: number}[]}} PersonInFull
 * @typedef {{person: number, faces: number, files: number, visits: number}} Appearances
 * @typedef {{id: number, seconds: number, files: number, tracks: number, faces: number[]}} Group
 * @typedef {Group & {person: number, name: string}} Suggestion
 * @typedef {{sighting: number, file_id: number | null, time: number, seconds: number, at: string, best: number,
 *   box: Box | null, doubtful: boolean, confirmed: boolean}} Face
 *
 * @typedef {{file_id: number | null, file: string, start: number, end: number, time: number, box: Box | null,
 *   name: string | null, at: string, sighting: number}} Moment
 * @typedef {{id: number, file: string, at: string, seconds: number, width: number, height: number}} IndexedFile
 * @typedef {{person: number | null, group: number | null, seconds: number, stretches: Moment[]}} FileLane
 * @typedef {IndexedFile & {fps: number, uploaded: boolean, lanes: FileLane[]}} FileInFull
 * @typedef {{stage: string, share: number | null, seconds_left: number | null}} Progress
 * @typedef {{id: number, state: string, progress: Progress, error: string | null, file: string | null,
 *   notes: string[]}} Task
 * @typedef {{state: string, folders: {path: string, watched: boolean, uploads: boolean}[], files: number,
 *   progress: Progress, indexed: number, failed: number, failures: string[]}} Indexing
 *
 * @typedef {{track: number, box: Box, name: string | null, state: string, liveness: string,
 *   shows: string | null}} LiveFace
 * @typedef {{index: number, source: string, state: string, trouble: string | null, standby: boolean, fps: number,
 *   frames: number, dropped: number, width: number, height: number, named: boolean, ignore: number[][][],
 *   faces: LiveFace[]}} Source
 * @typedef {{visit: number, source: string, state: string, name: string | null, person: number | null, at: string,
 *   last_seen: string, liveness?: string, shows?: string | null}} Visit
 * @typedef {{here: Visit[], pictures: Visit[], last_seen: Visit[], sources: string[]}} Presence
 * @typedef {{id: number, source: string, person: number | null, name: string | null, votes: number, samples: number,
 *   nearest: string | null, distance: number, threshold: number, runner_up: string | null,
 *   runner_up_distance: number, group: number | null, visits: number | null, corrected: boolean,
 *   visit: number | null, parts: number[], since: string, until: string}} Sighting
 *
 * @typedef {Record<string, any>} Keys A setting's, as in the config file.
 * @typedef {{name: string | null, locked: boolean, keys: Keys}} Setting
 * @typedef {{sources: Setting[], webhooks: Setting[], mqtt: Setting | null, followed: boolean, elsewhere: boolean,
 *   mqtt_connected: boolean}} Settings
 *
 * @typedef {{id: number, name: string | null, covered: boolean, doubtful?: boolean, boxes: KeyBox[]}} PlanTrack
 * @typedef {{start: number, end: number, track: number, reason: string}} PlanDoubt
 * @typedef {{file: {fingerprint: string, width: number, height: number, seconds: number}, style: string,
 *   review: PlanDoubt[], tracks: PlanTrack[]}} Plan
 */

export {};
