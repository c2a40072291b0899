openapi: 3.1.0
info:
  title: Users
  version: "3.2"
  description: Keeps user accounts and their profiles.
paths:
  /users:
    post:
      operationId: createUser
      summary: Open a user account
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Credentials"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
  /users/{username}:
    get:
      operationId: getUser
      summary: Fetch a user's profile
      parameters:
        - {name: username, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
components:
  schemas:
    Credentials:
      properties: {username: {type: string}, password: {type: string}}
    User:
      properties: {username: {type: string}, displayName: {type: string}}
