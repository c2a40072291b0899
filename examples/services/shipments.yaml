openapi: 3.1.0
info:
  title: Shipments
  version: "1.3"
  description: Books parcel deliveries with carriers.
paths:
  /shipments:
    post:
      operationId: bookShipment
      summary: Book a carrier to collect a parcel
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Parcel"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Shipment"}}}
  /shipments/{trackingNumber}:
    delete:
      operationId: cancelShipment
      summary: Cancel a shipment before the parcel is collected
      parameters:
        - {name: trackingNumber, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
components:
  schemas:
    Parcel:
      properties: {weight: {type: number}, address: {type: string}}
    Shipment:
      properties: {trackingNumber: {type: string}, carrier: {type: string}}
