openapi: 3.1.0
info:
  title: Email
  version: "1.1"
  description: Sends email messages and notifications.
paths:
  /emails:
    post:
      operationId: sendEmail
      summary: Send an email message to a recipient
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Email"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/MessageStatus"}}}
  /emails/{messageId}:
    get:
      operationId: getEmailStatus
      summary: See whether a message was opened or bounced
      parameters:
        - {name: messageId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/MessageStatus"}}}
components:
  schemas:
    Email:
      properties: {recipient: {type: string}, subject: {type: string}, body: {type: string}}
    MessageStatus:
      properties: {messageId: {type: string}, state: {type: string}}
