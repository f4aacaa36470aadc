openapi: 3.0.3
info:
  title: facetally
  version: "1"
  description: >
    Later releases may add routes and fields, and will not change these. Any route can also answer
    401 (no token, or a wrong one), 403 (another site's page, or a foreign Host), 500 (the gallery
    cannot be used) and 503 (it is being changed, its database is away, or the server is full).
    Every error is an Error object.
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
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, required: [into], properties: { into: { type: integer } } } } }
      responses: *person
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
          description: In the order of the command line
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Source" } } } }
        default: { $ref: "#/components/responses/Error" }
  /api/sources/{index}/stream:
    parameters: [&index { name: index, in: path, required: true, description: From 0, schema: { type: integer } }]
    get:
      summary: The overlay as MJPEG; 503 when 48 streams are open
      responses:
        "200":
          description: A slow client skips frames
          content: { multipart/x-mixed-replace: {} }
        default: { $ref: "#/components/responses/Error" }
  /api/sources/{index}/frame:
    parameters: [*index]
    get: { summary: The latest frame of the overlay, responses: *jpeg }
  /api/sources/{index}/tracks/{track}/face:
    parameters: &track [*index, { name: track, in: path, required: true, description: In view or lately so, schema: { type: integer } }]
    get: { summary: The track's best face, responses: *jpeg }
  /api/sources/{index}/tracks/{track}/name:
    parameters: *track
    post: { summary: Enroll the track; 409 if it has no clear face yet, description: &corrects "The reply's header Facetally-Undo holds an id for /api/undo. With `ask`, a correction that would cost a person their own name is not made, and is answered with 428.", requestBody: *name, responses: *enrolled }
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
      responses: &archive
        "200":
          description: See archives.md
          content: { application/json: {} }
        default: { $ref: "#/components/responses/Error" }
    post: { summary: Index the folder in `server.archive`; 409 if there is none, responses: *archive }
  /api/files/{id}:
    parameters: [*id]
    delete: { summary: Forget a file, responses: *done }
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
      parameters: &page
        - &offset { name: offset, in: query, schema: { type: integer } }
        - &limit { name: limit, in: query, schema: { type: integer } }
      responses: *archive
  /api/groups/{id}:
    parameters: [*id]
    get: { summary: The group's sightings from the longest; 200 by default, parameters: *page, responses: *archive }
  /api/groups/{id}/name:
    parameters: [*id]
    post: { summary: As `enroll --group`, description: *corrects, requestBody: *name, responses: *enrolled }
  /api/groups/{id}/merge:
    parameters: [*id]
    post:
      summary: Give its tracks to another group; 409 if the two share a frame
      requestBody: { content: { application/json: { schema: { type: object, required: [into], properties: { into: { type: integer } } } } } }
      responses: *done
  /api/groups/{id}/split:
    parameters: [*id]
    post:
      summary: Move some sightings to a new group
      requestBody: { content: { application/json: { schema: { type: object, required: [sightings], properties: { sightings: { type: array, items: { type: integer } } } } } } }
      responses:
        "201": { description: The new group's `id`, content: { application/json: {} } }
        default: { $ref: "#/components/responses/Error" }
  /api/stretches:
    get:
      summary: As `find`, in one array
      parameters:
        - { name: person, in: query, schema: { type: string }, description: An id or several with commas }
        - { name: group, in: query, schema: { type: integer } }
        - &within { name: in, in: query, schema: { type: string }, description: A file or a folder or a camera }
        - &format { name: format, in: query, schema: { type: string, enum: [csv, vtt, srt, edl, otio, xmp, mp4] } }
        - *offset
        - *limit
      responses: *archive
    post:
      summary: As `find --like`
      parameters: [*within, *format, *offset, *limit]
      requestBody:
        content:
          multipart/form-data:
            schema: { type: object, required: [file], properties: { file: { type: string, format: binary } } }
      responses: *archive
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

  /api/undo/{id}:
    parameters: [*id]
    post: { summary: Undo a naming or a rejection; 404 once it is too old, responses: *done }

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
    Status:
      type: object
      properties:
        people: { type: integer }
        sources: { type: integer }
        pack: { type: string }
        sighting_days: { type: number }
        indexed: { type: boolean, description: Whether the index has any file }
        may_index: { type: boolean, description: Whether `server.archive` is set }
        max_upload_mb: { type: integer }
