openapi: 3.1.0
info:
  title: Refunds
  version: "1.0"
  description: Lets support staff refund card payments.
paths:
  /refunds:
    post:
      operationId: createRefund
      summary: Refund a payment in full or in part
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Refund"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
  /refunds/{refundId}:
    get:
      operationId: getRefund
      summary: Look up a refund
      parameters:
        - {name: refundId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Refund"}}}
components:
  schemas:
    Refund:
      properties: {paymentId: {type: string}, amount: {type: number}, reason: {type: string}}
    Receipt:
      properties: {paymentId: {type: string}, amount: {type: number}}
