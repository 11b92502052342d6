// The types of a request and its answer, found from the path that a test writes, such as `shells/${id}/screen`.
import type { CallName, Input, operations, Output } from '../../src/shared/api/index.ts';

type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';
type RouteOf<N extends CallName> = (typeof operations)[N]['route'];
type Segments<Path> = Path extends `${infer First}/${infer Rest}` ? [First, ...Segments<Rest>] : [Path];
type WithoutQuery<Path> = Path extends `${infer Before}?${string}` ? Before : Path;
type Absolute<Path extends string> = Path extends `/${string}` ? Path : `/api/v1/${Path}`;
/** A route's segments, with any text allowed in the place of each parameter. */
type Shape<Parts> = { [Index in keyof Parts]: Parts[Index] extends `:${string}` ? string : Parts[Index] };
type Parameters<Part> = Part extends `:${infer Name}` ? Name : never;

type NameAt<M extends Method, Path extends string> = {
  [N in CallName]: Segments<`${M} ${Absolute<WithoutQuery<Path> & string>}`> extends Shape<
    Segments<RouteOf<N>>
  >
    ? N
    : never;
}[CallName];

type Fields<N extends CallName> = N extends CallName
  ? (typeof operations)[N] extends { body: 'bytes' }
    ? string
    : Omit<Input<N>, Parameters<Segments<RouteOf<N>>[number]>>
  : never;

/** A path that no operation declares, such as an extension's, has no types. */
export type BodyAt<M extends Method, Path extends string> = [NameAt<M, Path>] extends [never]
  ? unknown
  : Fields<NameAt<M, Path>>;
export type AnswerAt<M extends Method, Path extends string> = [NameAt<M, Path>] extends [never]
  ? any
  : Output<NameAt<M, Path>>;
