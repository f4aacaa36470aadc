openapi: 3.0.3
info:
  title: facetally
  version: "1"
  description: >
    Later releases may add routes and fields, and will not change these. Any route can also answer
    401 (no token, or a wrong one), 403 (another site's page, or a foreign Host), 500 (the gallery
    cannot be used) and 503 (it is being changed, its database is away, or the server is full).
    Every error is an Error object, and the header Facetally-Field names the field that is wrong, if
    there is one. A list that comes in parts has its whole length in the header Facetally-Total.
security: [{}, { bearer: [] }, { basic: [] }, { query: [] }]

paths:
  /api/people:
    get:
      summary: Everyone, as `people list --json`
      responses:
        "200":
          description: By id
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Person" } } } }
        default: { $ref: "#/components/responses/Error" }
    post:
      summary: Enroll from clips or photos
      description: 400 for a bad name or no file, 413 past the limit, 415 for no form, 422 for no usable face or for several people, who are then in the error's `faces`.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [name, file]
              properties:
                name: { type: string }
                file: { type: array, items: { type: string, format: binary } }
                face: { type: integer, minimum: 1, description: As `enroll --face` }
      responses: &enrolled
        "200": { $ref: "#/components/responses/Enrolled" }
        "201": { $ref: "#/components/responses/Enrolled" }
        default: { $ref: "#/components/responses/Error" }
  /api/people/{id}:
    parameters: [&id { $ref: "#/components/parameters/id" }]
    get:
      summary: A person, with their samples and the faces rejected as them
      responses:
        "200":
          description: The person
          content: { application/json: { schema: { $ref: "#/components/schemas/PersonInFull" } } }
        default: { $ref: "#/components/responses/Error" }
    patch:
      summary: Rename; 409 if the name is taken
      requestBody: &name { $ref: "#/components/requestBodies/Name" }
      responses: &person
        "200":
          description: The person
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      summary: Erase a person and their sightings
      responses:
        "204":
          description: Done
          headers:
            Facetally-Removed:
              description: A JSON object that counts the samples, sightings, indexed tracks and rejections that went, and the scenes of other visits in which they were covered
              schema: { type: string, example: '{"samples":14,"sightings":3,"tracks":12,"rejections":0,"scenes":1}' }
        default: { $ref: "#/components/responses/Error" }
  /api/people/{id}/face:
    parameters: [*id]
    get:
      summary: A good and typical sample
      responses: &jpeg
        "200":
          description: A picture
          content: { image/jpeg: {} }
        default: { $ref: "#/components/responses/Error" }
  /api/people/{id}/merge:
    parameters: [*id]
    post:
      summary: Give their samples and sightings to another person, who is returned
      description: With `ask`, two who look unlike are not merged, and the answer is 428.
      requestBody: &into
        required: true
        content: { application/json: { schema: { type: object, required: [into], properties: { into: { type: integer }, ask: { type: boolean } } } } }
      responses: *person
  /api/people/tagged:
    post:
      summary: As `enroll --tagged` on the archive's folders; the task's `notes` tell what came of it
      responses: &task
        "202":
          description: It has started; 503 if three tasks are running
          content: { application/json: { schema: { $ref: "#/components/schemas/Task" } } }
        default: { $ref: "#/components/responses/Error" }
  /api/people/{id}/samples/{sample}:
    parameters: [*id, { name: sample, in: path, required: true, schema: { type: integer } }]
    get: { summary: A sample's picture, responses: *jpeg }
    delete:
      summary: Erase a sample; 409 for the last one
      responses: &done
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /api/people/{id}/rejections/{rejection}:
    parameters: [*id, { name: rejection, in: path, required: true, schema: { type: integer } }]
    get: { summary: A rejected face's picture, responses: *jpeg }
    delete: { summary: Let that face get the name again, responses: *done }

  /api/identify:
    post:
      summary: Who is in a photo or a clip, as `identify`
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: { type: object, required: [file], properties: { file: { type: string, format: binary } } }
      responses:
        "200":
          description: See output.md
          content:
            application/json:
              schema:
                type: object
                required: [file, faces]
                properties: { file: { type: string }, faces: { type: array, items: { type: object } }, warning: { type: string } }
        default: { $ref: "#/components/responses/Error" }
  /api/events:
    get:
      summary: Server-sent events from now on; the data of each is a line of `--events`
      responses:
        "200":
          description: It ends if the client falls 4,096 events behind
          content: { text/event-stream: {} }
        default: { $ref: "#/components/responses/Error" }

  /api/sources:
    get:
      summary: Every source, with the faces in view
      responses:
        "200":
          description: In the order of the command line, and then the saved cameras. Each keeps its index while the server runs
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Source" } } } }
        default: { $ref: "#/components/responses/Error" }
  /api/sources/{index}/stream:
    parameters: [&index { name: index, in: path, required: true, description: From 0, schema: { type: integer } }]
    get:
      summary: The overlay as MJPEG; 503 when 48 streams are open
      parameters: [&small { name: small, in: query, schema: { type: integer }, description: "1 for a phone: at most 800 pixels wide, with larger names" }]
      responses:
        "200":
          description: A slow client skips frames
          content: { multipart/x-mixed-replace: {} }
        default: { $ref: "#/components/responses/Error" }
  /api/sources/{index}/frame:
    parameters: [*index]
    get: { summary: The latest frame of the overlay, parameters: [*small], responses: *jpeg }
  /api/sources/{index}/tracks/{track}/face:
    parameters: &track [*index, { name: track, in: path, required: true, description: In view or lately so, schema: { type: integer } }]
    get: { summary: The track's best face, responses: *jpeg }
  /api/sources/{index}/tracks/{track}/name:
    parameters: *track
    post: { summary: Enroll the track; 409 if it has no clear face yet, description: &corrects "The reply's header Facetally-Undo holds an id for /api/undo. With `ask`, a correction that would cost a person their own name, or enroll faces that are unlike them, is not made, and is answered with 428.", requestBody: *name, responses: *enrolled }
  /api/sources/{index}/tracks/{track}/reject:
    parameters: *track
    post: { summary: Not this person; 409 if it has no name, description: *corrects, requestBody: { $ref: "#/components/requestBodies/Ask" }, responses: *done }

  /api/sightings:
    get:
      summary: Sightings, the newest first
      parameters: &filter
        - { name: person, in: query, schema: { type: integer }, description: An id or 0 for the unknown }
        - { name: group, in: query, schema: { type: integer } }
        - { name: grouped, in: query, schema: { type: integer }, description: 1 for only the latest of each group }
        - { name: source, in: query, schema: { type: string } }
        - { name: day, in: query, schema: { type: string, format: date }, description: In the server's time zone }
        - &since { name: since, in: query, schema: { type: string }, description: A day in that zone or a time in ISO 8601 }
        - &until { name: until, in: query, schema: { type: string }, description: The same; all of a day counts }
        - { name: visit, in: query, schema: { type: integer } }
        - { name: folded, in: query, schema: { type: integer }, description: 1 for only one of each visit }
        - { name: before, in: query, schema: { type: integer }, description: Only ids under this }
        - { name: limit, in: query, schema: { type: integer }, description: By default 100 in JSON and all in CSV }
      responses:
        "200":
          description: The sightings
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Sighting" } } } }
        default: { $ref: "#/components/responses/Error" }
  /api/sightings.csv:
    get:
      summary: The same for a spreadsheet
      parameters: *filter
      responses:
        "200":
          description: UTF-8 with a byte order mark. Text that starts like a formula gets an apostrophe in front
          content: { text/csv: {} }
        default: { $ref: "#/components/responses/Error" }
  /api/sightings/{id}:
    parameters: [*id]
    delete: { summary: Erase a sighting, responses: *done }
  /api/sightings/{id}/face:
    parameters: [*id]
    get: { summary: Its best face, responses: *jpeg }
  /api/sightings/{id}/name:
    parameters: [*id]
    post: { summary: Enroll it with the rest of its group, description: *corrects, requestBody: *name, responses: *enrolled }
  /api/sightings/{id}/reject:
    parameters: [*id]
    post: { summary: Not this person; 409 if it has no name, description: *corrects, requestBody: { $ref: "#/components/requestBodies/Ask" }, responses: *done }
  /api/sightings/name:
    post:
      summary: Give up to 500 sightings a name, but not their groups; one that has it already is confirmed
      description: *corrects
      requestBody: { content: { application/json: { schema: { type: object, required: [sightings, name], properties: { sightings: &ids { type: array, items: { type: integer } }, name: { type: string }, ask: { type: boolean } } } } } }
      responses: *enrolled
  /api/sightings/reject:
    post:
      summary: Take the name off up to 500 sightings
      description: *corrects
      requestBody: { content: { application/json: { schema: { type: object, required: [sightings], properties: { sightings: *ids, ask: { type: boolean } } } } } }
      responses: *done
  /api/faces:
    get:
      summary: The sightings of a person or of a group, the least sure first and the confirmed last; 200 by default
      parameters:
        - &one { name: person, in: query, schema: { type: integer } }
        - { name: group, in: query, schema: { type: integer } }
        - { name: like, in: query, schema: { type: string }, description: Sightings with commas; only the faces that are more like one of those than like the rest }
        - &offset { name: offset, in: query, schema: { type: integer } }
        - &limit { name: limit, in: query, schema: { type: integer } }
      responses:
        "200":
          description: The faces
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Face" } } } }
        default: { $ref: "#/components/responses/Error" }
  /api/suggestions:
    get:
      summary: Those of the 500 most seen groups that may be somebody who has a name, the likeliest first; 50 by default
      parameters: [*one, *offset, *limit]
      responses:
        "200":
          description: Each is a group with its `faces`, and the `person`, `name` and `distance` that are suggested
          content: { application/json: {} }
        default: { $ref: "#/components/responses/Error" }
  /api/appearances:
    get:
      summary: How much there is of each person who has been seen
      responses:
        "200":
          description: Each has the `person`, and counts their `faces`, `files` and `visits`
          content: { application/json: {} }
        default: { $ref: "#/components/responses/Error" }

  /api/visits:
    get:
      summary: "Visits, the newest first; with `Accept: text/event-stream`, the lines of `--visits` from now on"
      parameters: *filter
      responses: &home
        "200":
          description: See output.md, under Visits
          content: { application/json: {} }
        default: { $ref: "#/components/responses/Error" }
  /api/visits/{id}/face:
    parameters: [*id]
    get: { summary: The visitor's face, responses: *jpeg }
  /api/visits/{id}/scene:
    parameters: [*id]
    get: { summary: The whole picture at the arrival, responses: *jpeg }
  /api/presence:
    get: { summary: "The visits `here`, the `pictures` that were just held up, each person's `last_seen`, and the `sources` that have sightings", responses: *home }

  /v1/vision/face:
    post: &deepstack
      summary: DeepStack's face API, which integrations.md describes
      responses: { default: { description: '`success`, with the answer or an `error`', content: { application/json: {} } } }
  /v1/vision/face/: { post: *deepstack }
  /v1/vision/face/recognize: { post: *deepstack }
  /v1/vision/face/register: { post: *deepstack }
  /v1/vision/face/list: { post: *deepstack }
  /v1/vision/face/delete: { post: *deepstack }
  /v1/vision/face/match: { post: *deepstack }

  /api/files:
    get:
      summary: The indexed files, as `index --list --json`
      parameters:
        - { name: name, in: query, schema: { type: string }, description: A part of the path in any case }
        - { name: order, in: query, schema: { type: string, enum: [newest] }, description: By default by path }
        - *since
        - *until
        - *offset
        - *limit
      responses: &archive
        "200":
          description: See archives.md
          content: { application/json: {} }
        default: { $ref: "#/components/responses/Error" }
    post: { summary: Index the archive's folders and wait for that; 409 if there are none, responses: *archive }
  /api/files/{id}:
    parameters: [*id]
    get:
      summary: A file, with its `fps`, whether it was `uploaded`, and its `lanes`
      description: Each lane has a `person` or a `group`, or neither for unclear faces, and their `seconds` and `stretches`.
      responses: *archive
    delete: { summary: Forget a file; if it was uploaded that copy is deleted, responses: *done }
  /api/files/{id}/frame:
    parameters: [*id]
    get:
      summary: A photo, or the frame of a clip at a time
      parameters:
        - &time { name: time, in: query, schema: { type: number } }
        - { name: size, in: query, schema: { type: integer, default: 1920 }, description: Of its longer side at most }
      responses: *jpeg
  /api/files/{id}/trail:
    parameters: [*id]
    get:
      summary: Follow a box through its shot; a face, for up to 30 s each way
      parameters:
        - *time
        - { name: box, in: query, required: true, schema: { type: string }, description: "Left, top, width and height" }
        - { name: start, in: query, schema: { type: number } }
        - { name: end, in: query, schema: { type: number } }
        - { name: cover, in: query, schema: { type: integer }, description: 1 for a cover that was drawn on anything; otherwise it is a face }
      responses:
        "200": { description: The `boxes` of a plan's track, content: { application/json: {} } }
        default: { $ref: "#/components/responses/Error" }
  /api/files/{id}/plan:
    parameters: [*id]
    post:
      summary: As `redact --plan`; another plan of one of the last three clips takes only a moment
      requestBody: { content: { application/json: { schema: { type: object, properties: { keep: &texts { type: array, items: { type: string } }, hide: *texts } } } } }
      responses: *task
  /api/files/{id}/redact:
    parameters: [*id]
    post:
      summary: As /api/redact, for an indexed file
      requestBody:
        content:
          multipart/form-data:
            schema: { type: object, properties: { plan: { type: string, format: binary }, keep: { type: string }, hide: { type: string }, style: { type: string } } }
      responses: *task
  /api/files/{id}/content:
    parameters: [*id]
    get:
      summary: A clip as it is, or a photo as JPEG; 404 if it has changed since it was indexed
      responses: &media
        "200":
          description: The video or the picture
          content: { video/mp4: {}, image/jpeg: {} }
        "206": { description: The start of what the header Range asked for }
        default: { $ref: "#/components/responses/Error" }
  /api/files/{id}/clip:
    parameters: [*id]
    get:
      summary: A part of a clip, converted so that any browser plays it
      parameters:
        - { name: start, in: query, schema: { type: integer } }
        - { name: seconds, in: query, schema: { type: integer, default: 10, maximum: 60 } }
      responses: *media
  /api/groups:
    get:
      summary: The people without a name, as `groups --json`; 100 by default
      parameters:
        - { name: hidden, in: query, schema: { type: integer }, description: 1 for only the hidden ones and 0 for only the others }
        - { name: faces, in: query, schema: { type: integer, maximum: 12 }, description: Each gets the ids of that many of its sightings }
        - *offset
        - *limit
      responses: *archive
  /api/groups/merge:
    post:
      summary: Give the tracks of several groups to another, as one step
      description: &regroups "The reply's header Facetally-Undo holds an id for /api/undo. With `ask`, groups that look unlike are not merged, and the answer is 428."
      requestBody: { content: { application/json: { schema: { type: object, required: [groups, into], properties: { groups: *ids, into: { type: integer }, ask: { type: boolean } } } } } }
      responses: *done
  /api/groups/hide:
    post:
      summary: Mark groups as hidden, which can be undone
      requestBody: &groups { content: { application/json: { schema: { type: object, required: [groups], properties: { groups: *ids } } } } }
      responses: *done
  /api/groups/show:
    post: { summary: Take that mark off, requestBody: *groups, responses: *done }
  /api/groups/{id}:
    parameters: [*id]
    get: { summary: The group's sightings from the longest; 200 by default, parameters: [*offset, *limit], responses: *archive }
  /api/groups/{id}/name:
    parameters: [*id]
    post: { summary: As `enroll --group`, description: *corrects, requestBody: *name, responses: *enrolled }
  /api/groups/{id}/confirm:
    parameters: [*id]
    post:
      summary: The group is the person who was suggested for it, and who gains only its good faces
      description: *corrects
      requestBody: { content: { application/json: { schema: { type: object, required: [person], properties: { person: { type: integer } } } } } }
      responses: *enrolled
  /api/groups/{id}/reject:
    parameters: [*id]
    post:
      summary: The group is not that person, who is no longer suggested for it
      description: *corrects
      requestBody: { content: { application/json: { schema: { type: object, required: [person], properties: { person: { type: integer }, ask: { type: boolean } } } } } }
      responses: *done
  /api/groups/{id}/merge:
    parameters: [*id]
    post: { summary: Give its tracks to another group; 409 if the two share a frame, description: *regroups, requestBody: *into, responses: *done }
  /api/groups/{id}/split:
    parameters: [*id]
    post:
      summary: Move some sightings to a new group, which can be undone
      requestBody: { content: { application/json: { schema: { type: object, required: [sightings], properties: { sightings: { type: array, items: { type: integer } } } } } } }
      responses:
        "201": { description: The new group's `id`, content: { application/json: {} } }
        default: { $ref: "#/components/responses/Error" }
  /api/stretches:
    get:
      summary: As `find`, in one array; with a format, as a file that is named after whom it shows
      parameters: &search
        - { name: person, in: query, schema: { type: string }, description: An id or several with commas }
        - { name: any, in: query, schema: { type: integer }, description: 1 for where any of those is }
        - { name: group, in: query, schema: { type: integer } }
        - &within { name: in, in: query, schema: { type: string }, description: A file or a folder or a camera }
        - *since
        - *until
        - { name: handles, in: query, schema: { type: number, maximum: 600 } }
        - { name: order, in: query, schema: { type: string, enum: [newest, oldest] }, description: Of the files; by default by path }
        - { name: format, in: query, schema: { type: string, enum: [json, csv, vtt, srt, edl, otio, xmp, mp4] } }
        - *offset
        - *limit
      responses: *archive
    post:
      summary: As `find --like`
      parameters: *search
      requestBody:
        content:
          multipart/form-data:
            schema: { type: object, required: [file], properties: { file: { type: string, format: binary } } }
      responses: *archive
  /api/reels:
    post:
      summary: As `find --cut`, for all that either of those two would find
      parameters: *search
      requestBody: &like
        content:
          multipart/form-data:
            schema: { type: object, properties: { file: { type: string, format: binary } } }
      responses: *task
  /api/sidecars:
    post:
      summary: Write xmp, vtt or srt beside the files that are found, as far as they lie in the archive's folders
      parameters: *search
      requestBody: *like
      responses:
        "200": { description: The files `written`, content: { application/json: {} } }
        default: { $ref: "#/components/responses/Error" }
  /api/report:
    get:
      summary: As `report --json`
      parameters: &report [{ name: by, in: query, schema: { type: string, enum: [file, day] } }, *within]
      responses: *archive
  /api/report.csv:
    get:
      summary: As `report --csv`
      parameters: *report
      responses:
        "200": { description: The table, content: { text/csv: {} } }
        default: { $ref: "#/components/responses/Error" }
  /api/redact:
    post:
      summary: As `redact --output`
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: { type: string, format: binary }
                keep: &names { type: string, description: A name a line }
                hide: *names
                style: &style { type: string, enum: [blur, mosaic, solid] }
                plan: { type: string, format: binary, description: A plan of that file to follow }
      responses:
        "200":
          description: The copy
          headers:
            Facetally-Left-Out:
              description: A JSON list of up to ten sentences on what the copy lacks
              schema: { type: string }
          content: { video/mp4: {}, image/jpeg: {} }
        default: { $ref: "#/components/responses/Error" }
  /api/redact/plan:
    post:
      summary: As `redact --plan`
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: { type: string, format: binary }
                keep: *names
                hide: *names
                style: *style
      responses:
        "200": { description: The plan of docs/redaction.md, content: { application/json: {} } }
        default: { $ref: "#/components/responses/Error" }

  /api/indexing:
    get:
      summary: The archive's folders, and how far their indexing has come
      responses: &indexing
        "200":
          description: Its state
          content: { application/json: { schema: { $ref: "#/components/schemas/Indexing" } } }
        default: { $ref: "#/components/responses/Error" }
    post: { summary: Look through all the folders now and try the failures again; 409 if there are none, responses: *indexing }
    delete: { summary: Stop until the next POST or the next start; finished files are kept, responses: *indexing }
  /api/uploads:
    post:
      summary: Keep a copy of a photo, a clip or an XMP sidecar in the archive, where it is indexed
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: { type: string, format: binary }
                path: { type: string, description: A relative one in place of the file's name }
                modified: { type: integer, description: Seconds since 1970; the date of a file that holds none }
      responses:
        "201": { description: Where the `file` is; it never replaces another, content: { application/json: {} } }
        default: { $ref: "#/components/responses/Error" }
    delete: { summary: Delete all those copies and forget them, responses: *done }

  /api/tasks/{id}:
    parameters: [*id]
    get:
      summary: How far it has come; 404 an hour after its end
      responses:
        "200":
          description: The task
          content: { application/json: { schema: { $ref: "#/components/schemas/Task" } } }
        default: { $ref: "#/components/responses/Error" }
    delete: { summary: Stop it and delete what it made, responses: *done }
  /api/tasks/{id}/result:
    parameters: [*id]
    get: { summary: The file that it made; 409 if there is none yet, responses: *media }

  /api/settings:
    get:
      summary: The cameras, the webhooks and the broker, without their secrets
      responses: &settings
        "200":
          description: All the settings
          content: { application/json: { schema: { $ref: "#/components/schemas/Settings" } } }
        default: { $ref: "#/components/responses/Error" }
  /api/settings/sources/{name}:
    parameters: &named [{ name: name, in: path, required: true, schema: { type: string } }]
    put: &save
      summary: Save it and apply it at once; 400 for a wrong key and 409 if the config file sets it, or if it exists and `If-None-Match` is `*`
      requestBody: &keys
        required: true
        description: Its keys, as config.md has them. A secret that is sent back as *** is kept if the address is the same.
        content: { application/json: { schema: { type: object, required: [url] } } }
      responses: *settings
    delete: &remove { summary: Remove it at once; 409 if the config file sets it, responses: *done }
  /api/settings/sources/{name}/try:
    parameters: *named
    post:
      summary: Read a frame with those keys, and save nothing; 422 says why that failed
      requestBody: *keys
      responses:
        "200": { description: "A `picture` as a data URL, and the camera's `width` and `height`", content: { application/json: {} } }
        default: { $ref: "#/components/responses/Error" }
  /api/settings/webhooks/{name}: { parameters: *named, put: *save, delete: *remove }
  /api/settings/webhooks/{name}/try:
    parameters: *named
    post: { summary: Post the event `test` with those keys; 422 says why that failed, requestBody: *keys, responses: *done }
  /api/settings/mqtt: { put: *save, delete: *remove }
  /api/settings/mqtt/try:
    post: { summary: Connect with those keys; 422 says why that failed, requestBody: *keys, responses: *done }
  /api/webcams:
    get:
      summary: The server's own cameras, as `cameras`
      responses:
        "200": { description: "Each has its `url`, its `name`, and an `obstacle` if it cannot be used", content: { application/json: {} } }
        default: { $ref: "#/components/responses/Error" }

  /api/undo/{id}:
    parameters: [*id]
    post: { summary: Undo a naming or a rejection or a change to groups; 404 once it is too old, responses: *done }

  /api/status:
    get:
      summary: What the page needs to know of the server
      responses:
        "200":
          description: The status
          content: { application/json: { schema: { $ref: "#/components/schemas/Status" } } }
        default: { $ref: "#/components/responses/Error" }
  /api/session:
    post: { summary: Trade the token for a cookie that lasts 30 days, responses: *done }
  /api/openapi.yaml:
    get:
      summary: This file
      security: []
      responses: { "200": { description: YAML, content: { application/yaml: {} } } }
  /healthz:
    get:
      summary: Whether the server answers; /metrics tells of the sources
      security: []
      responses: { "200": { description: '{"status":"ok"}', content: { application/json: {} } } }
  /metrics:
    get:
      summary: Counters and gauges for Prometheus, without any names of people
      responses:
        "200": { description: Prometheus text, content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Error" }

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    basic: { type: http, scheme: basic, description: Any user name with the token as the password }
    query: { type: apiKey, in: query, name: token, description: For GET only }
  parameters:
    id: { name: id, in: path, required: true, schema: { type: integer } }
  requestBodies:
    Name:
      required: true
      content: { application/json: { schema: { type: object, required: [name], properties: { name: { type: string }, ask: { type: boolean } } } } }
    Ask:
      content: { application/json: { schema: { type: object, properties: { ask: { type: boolean } } } } }
  responses:
    Error:
      description: What went wrong, and what to do
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    Enrolled:
      description: The person; 201 if they are new
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Person"
              - properties: { added: { type: integer }, warnings: { type: array, items: { type: string } } }
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: { type: string }
        trust: { type: string, nullable: true, description: From trying a camera; its certificate for `stream.trust` }
        faces:
          type: array
          items: { type: object, properties: { face: { type: integer }, picture: { type: string, description: A data URL } } }
    Person:
      type: object
      required: [id, name, samples]
      properties: { id: { type: integer }, name: { type: string }, samples: { type: integer } }
    PersonInFull:
      allOf:
        - $ref: "#/components/schemas/Person"
        - properties:
            rejections: { type: array, items: { type: object, properties: { id: { type: integer } } } }
            faces:
              type: array
              items:
                type: object
                properties:
                  id: { type: integer }
                  source: { type: string }
                  enrolled_at: { type: string, format: date-time }
                  quality: { type: number, description: From 0 to 1 }
                  weak: { type: boolean, description: Its quality is under 0.5 or the pack finds no face in it }
                  suspicious: { type: boolean, description: It is unlike the person's other samples }
                  resembles: { type: string, nullable: true }
    Source:
      type: object
      properties:
        index: { type: integer }
        source: { type: string }
        state: { type: string, enum: [connecting, running, reconnecting, ended, failed] }
        trouble: { type: string, nullable: true }
        standby: { type: boolean, description: "Its substream shows that nothing moves, so it is not decoded" }
        fps: { type: number }
        frames: { type: integer }
        dropped: { type: integer }
        width: { type: integer }
        height: { type: integer }
        named: { type: boolean, description: The user gave it its name }
        ignore: { type: array, items: { type: array }, description: Its ignored zones as polygons }
        faces: { type: array, items: { type: object }, description: As in `--frames` }
    Sighting:
      type: object
      properties:
        id: { type: integer }
        at: { type: string, format: date-time }
        source: { type: string }
        time: { type: number, description: Its start in seconds of the source }
        seconds: { type: number }
        state: { type: string, enum: [known, unknown] }
        person: { type: integer, nullable: true }
        name: { type: string, nullable: true }
        votes: { type: integer }
        samples: { type: integer }
        nearest: { type: string, nullable: true }
        distance: { type: number, nullable: true }
        threshold: { type: number }
        runner_up: { type: string, nullable: true }
        runner_up_distance: { type: number, nullable: true }
        group: { type: integer, nullable: true, description: Shared by one unknown person's sightings }
        visits: { type: integer, nullable: true, description: The sightings in that group }
        visit: { type: integer, nullable: true }
        parts: { type: array, items: { type: integer }, description: Its id; if folded those of its whole visit }
        since: { type: string, format: date-time, description: The start of those }
        until: { type: string, format: date-time }
        corrected: { type: boolean, description: The user gave or took the name after the vote }
    Face:
      type: object
      properties:
        sighting: { type: integer }
        file_id: { type: integer, nullable: true }
        at: { type: string, format: date-time }
        time: { type: number, description: Its start in seconds of the source }
        seconds: { type: number }
        best: { type: number, description: The time of its box }
        box: { type: array, items: { type: integer }, nullable: true }
        distance: { type: number, description: To the person's samples or the middle of the group }
        doubtful: { type: boolean, description: That is too far for it to vote for them }
        confirmed: { type: boolean, description: The user gave this very face the name }
    Progress:
      type: object
      properties:
        stage: { type: string }
        share: { type: number, nullable: true, description: Of that stage from 0 to 1 }
        seconds_left: { type: number, nullable: true }
    Task:
      type: object
      properties:
        id: { type: integer }
        state: { type: string, enum: [running, done, failed] }
        progress: { $ref: "#/components/schemas/Progress" }
        error: { type: string, nullable: true }
        file: { type: string, nullable: true, description: The name of its result }
        notes: { type: array, items: { type: string }, description: Such as what was left out }
    Indexing:
      type: object
      properties:
        state: { type: string, enum: [idle, indexing, cancelled] }
        folders: { type: array, items: { type: object, properties: { path: { type: string }, watched: { type: boolean }, uploads: { type: boolean } } } }
        files: { type: integer, description: That it is going through now }
        progress: { $ref: "#/components/schemas/Progress" }
        indexed: { type: integer, description: New files since the server started }
        failed: { type: integer }
        failures: { type: array, items: { type: string }, description: The first 100 }
    Setting:
      type: object
      properties:
        name: { type: string, nullable: true }
        locked: { type: boolean, description: The config file sets it; its keys then have only the url }
        keys: { type: object }
    Settings:
      type: object
      properties:
        sources: { type: array, items: { $ref: "#/components/schemas/Setting" } }
        webhooks: { type: array, items: { $ref: "#/components/schemas/Setting" } }
        mqtt: { nullable: true, allOf: [{ $ref: "#/components/schemas/Setting" }] }
        followed: { type: boolean, description: This process uses them }
        elsewhere: { type: boolean, description: Another one watches the saved cameras }
        mqtt_connected: { type: boolean }
    Status:
      type: object
      properties:
        people: { type: integer }
        sources: { type: integer }
        pack: { type: string }
        sighting_days: { type: number }
        gallery: { type: string, description: Tells this gallery from others; empty until it is created }
        indexed: { type: boolean, description: Whether the index has any file }
        may_index: { type: boolean, description: Whether the archive has a folder }
        max_upload_mb: { type: integer }
        liveness_missing: { type: boolean, description: Whether a camera is without the network that tells a held-up picture from a person }
