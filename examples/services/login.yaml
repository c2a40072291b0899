openapi: 3.1.0
info:
  title: Login
  version: "1.4"
  description: Signs users in to their accounts.
paths:
  /sessions:
    post:
      operationId: signIn
      summary: Check a user's password and start a session
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Credentials"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
  /sessions/{token}:
    delete:
      operationId: signOut
      summary: End a user's session
      parameters:
        - {name: token, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
components:
  schemas:
    Credentials:
      properties: {username: {type: string}, password: {type: string}}
    Session:
      properties: {token: {type: string}, expiresAt: {type: string}}
